// A webhook that allows every write unread, to show what the call alone costs.
//
//	idle ADDRESS CERTIFICATE KEY
package main

import (
	"bytes"
	"crypto/tls"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
)

func allow(answer http.ResponseWriter, request *http.Request) {
	review, err := io.ReadAll(request.Body)
	if err != nil {
		http.Error(answer, err.Error(), http.StatusBadRequest)
		return
	}
	// The API server puts the request's UID before those of the objects.
	_, rest, _ := bytes.Cut(review, []byte(`"uid":"`))
	uid, _, _ := bytes.Cut(rest, []byte(`"`))
	answer.Header().Set("Content-Type", "application/json")
	fmt.Fprintf(answer, `{"apiVersion":"admission.k8s.io/v1","kind":"AdmissionReview","response":{"uid":%q,"allowed":true}}`, uid)
}

func main() {
	// HTTP/1.1 only, as the API server speaks it to a Service.
	noHTTP2 := map[string]func(*http.Server, *tls.Conn, http.Handler){}
	server := http.Server{Addr: os.Args[1], Handler: http.HandlerFunc(allow), TLSNextProto: noHTTP2}
	log.Fatal(server.ListenAndServeTLS(os.Args[2], os.Args[3]))
}
