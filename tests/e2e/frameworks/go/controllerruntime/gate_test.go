package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/envtest"
)

// startGate has status-guard judge every status write until the test ends, and fails the test on a finding.
// Call it after env.Start, and after t.Cleanup was given env.Stop, so that the guard stops before the API server.
func startGate(t testing.TB, env *envtest.Environment) {
	t.Helper()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	folder := t.TempDir()
	must(os.WriteFile(filepath.Join(folder, "kubeconfig"), env.KubeConfig, 0o600))
	logFile, err := os.Create(filepath.Join(folder, "guard.log"))
	must(err)
	defer logFile.Close()
	output := func() string {
		text, err := os.ReadFile(logFile.Name())
		must(err)
		return string(text)
	}

	guard := exec.Command("status-guard", "serve", "--kubeconfig=kubeconfig", "--strict", "--fail-on",
		"--listen=127.0.0.1:0", "--metrics-listen=127.0.0.1:0", "--register=https://127.0.0.1:0")
	guard.Dir, guard.Stdout, guard.Stderr = folder, logFile, logFile
	must(guard.Start())
	exited := make(chan struct{})
	go func() {
		defer close(exited)
		_ = guard.Wait()
	}()
	t.Cleanup(func() {
		_ = guard.Process.Signal(syscall.SIGTERM)
		<-exited
		t.Log(output())
		if !guard.ProcessState.Success() {
			t.Errorf("status-guard: %v", guard.ProcessState)
		}
	})

	deadline := time.After(2 * time.Minute)
	for !strings.Contains(output(), "status-guard is ready") {
		select {
		case <-exited:
			t.Fatal("status-guard exited before it was ready")
		case <-deadline:
			t.Fatal("status-guard did not become ready")
		case <-time.After(100 * time.Millisecond):
		}
	}
}
