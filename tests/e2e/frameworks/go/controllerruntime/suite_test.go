package main

import (
	"context"
	"flag"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"example.test/frameworks/note"
)

var (
	crd  = flag.String("crd", "../../crd.yaml", "the file of the CRD")
	gate = flag.Bool("gate", true, "start status-guard from the suite")
)

// TestAFailedEditIsObserved passes for both forms of the controller, so only the gate can tell them apart.
func TestAFailedEditIsObserved(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	const patience = 90 * time.Second
	env := &envtest.Environment{
		CRDInstallOptions:        envtest.CRDInstallOptions{Paths: []string{*crd}, ErrorIfPathMissing: true, MaxTime: patience},
		ControlPlaneStartTimeout: patience,
		ControlPlaneStopTimeout:  patience,
	}
	config, err := env.Start()
	must(err)
	t.Cleanup(func() { must(env.Stop()) })
	if *gate {
		startGate(t, env)
	}

	ctx, stopped := t.Context(), make(chan error)
	go func() { stopped <- run(ctx, config) }()
	t.Cleanup(func() { must(<-stopped) })

	notes, err := client.New(config, client.Options{Scheme: note.Scheme()})
	must(err)
	n := &note.Note{
		ObjectMeta: metav1.ObjectMeta{GenerateName: "note-", Namespace: "default"},
		Spec:       note.Spec{Text: "hello", Namespace: "default"},
	}
	isObserved := func(ctx context.Context) (bool, error) {
		err := notes.Get(ctx, client.ObjectKeyFromObject(n), n)
		return n.Status.ObservedGeneration == n.Generation, err
	}
	must(notes.Create(ctx, n))
	must(wait.PollUntilContextTimeout(ctx, 50*time.Millisecond, patience, true, isObserved))

	edit := client.MergeFrom(n.DeepCopyObject().(*note.Note))
	n.Spec.Namespace = "missing"
	must(notes.Patch(ctx, n, edit))
	must(wait.PollUntilContextTimeout(ctx, 50*time.Millisecond, patience, true, isObserved))
	must(notes.Delete(ctx, n))
}
