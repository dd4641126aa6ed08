// A controller on Flux's patch helper, which sends the conditions in one patch and observedGeneration in the next.
package main

import (
	"context"
	"errors"
	"flag"
	"log"

	"github.com/fluxcd/pkg/apis/meta"
	"github.com/fluxcd/pkg/runtime/conditions"
	"github.com/fluxcd/pkg/runtime/patch"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/klog/v2"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"example.test/frameworks/note"
)

const publishFailed = "PublishFailed"

var returnEarly = flag.Bool("return-early", false, "on an error, leave Ready as it was")

type reconciler struct {
	client.Client
	core corev1client.ConfigMapsGetter
}

func (r *reconciler) Reconcile(ctx context.Context, request ctrl.Request) (_ ctrl.Result, err error) {
	n := &note.Note{}
	if err := r.Get(ctx, request.NamespacedName, n); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	patcher := patch.NewSerialPatcher(n, r.Client)
	defer func() {
		owned := patch.WithOwnedConditions{Conditions: []string{meta.ReadyCondition, publishFailed}}
		err = errors.Join(err, patcher.Patch(ctx, n, owned, patch.WithStatusObservedGeneration{}))
	}()

	if err := n.Spec.Publish(ctx, r.core, n.Name); err != nil {
		conditions.MarkTrue(n, publishFailed, meta.FailedReason, "%s", err)
		if *returnEarly {
			return ctrl.Result{}, err
		}
		conditions.MarkFalse(n, meta.ReadyCondition, meta.FailedReason, "%s", err)
		return ctrl.Result{}, err
	}
	conditions.Delete(n, publishFailed)
	conditions.MarkTrue(n, meta.ReadyCondition, meta.SucceededReason, "published %q", n.Spec.Text)
	return ctrl.Result{}, nil
}

func run(ctx context.Context, config *rest.Config) error {
	ctrl.SetLogger(klog.Background())
	manager, err := ctrl.NewManager(config, ctrl.Options{Scheme: note.Scheme(), Metrics: metrics.Options{BindAddress: "0"}})
	if err != nil {
		return err
	}
	r := &reconciler{Client: manager.GetClient(), core: corev1client.NewForConfigOrDie(config)}
	// Flux's controllers do not wake for a change of status, so only a retry can lift a sweep.
	edits := builder.WithPredicates(predicate.GenerationChangedPredicate{})
	if err := ctrl.NewControllerManagedBy(manager).For(&note.Note{}, edits).Complete(r); err != nil {
		return err
	}
	return manager.Start(ctx)
}

func main() {
	flag.Parse()
	if err := run(ctrl.SetupSignalHandler(), ctrl.GetConfigOrDie()); err != nil {
		log.Fatal(err)
	}
}
