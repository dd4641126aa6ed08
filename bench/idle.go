// A webhook that allows every write unread, to show what the call alone costs. Once a JSON patch has been PUT to it, it
// returns that patch, to show what any repair costs.
//
//	idle ADDRESS CERTIFICATE KEY
package main

import (
	"bytes"
	"crypto/tls"
	"encoding/base64"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"sync/atomic"
)

// The fields of the response that hold the patch.
var patch atomic.Value

func allow(answer http.ResponseWriter, request *http.Request) {
	body, err := io.ReadAll(request.Body)
	if err != nil {
		http.Error(answer, err.Error(), http.StatusBadRequest)
		return
	}
	if request.Method == http.MethodPut {
		patch.Store(fmt.Sprintf(`,"patchType":"JSONPatch","patch":%q`, base64.StdEncoding.EncodeToString(body)))
		return
	}
	// The API server puts the request's UID before those of the objects.
	_, rest, _ := bytes.Cut(body, []byte(`"uid":"`))
	uid, _, _ := bytes.Cut(rest, []byte(`"`))
	answer.Header().Set("Content-Type", "application/json")
	fmt.Fprintf(answer, `{"apiVersion":"admission.k8s.io/v1","kind":"AdmissionReview","response":{"uid":%q,"allowed":true%s}}`, uid, patch.Load())
}

func main() {
	patch.Store("")
	// HTTP/1.1 only, as the API server speaks it to a Service.
	noHTTP2 := map[string]func(*http.Server, *tls.Conn, http.Handler){}
	server := http.Server{Addr: os.Args[1], Handler: http.HandlerFunc(allow), TLSNextProto: noHTTP2}
	log.Fatal(server.ListenAndServeTLS(os.Args[2], os.Args[3]))
}
