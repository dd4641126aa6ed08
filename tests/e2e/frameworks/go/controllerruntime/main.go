// A controller on controller-runtime, which updates the status in a deferred call.
package main

import (
	"context"
	"errors"
	"flag"
	"log"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/klog/v2"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"example.test/frameworks/note"
)

var returnEarly = flag.Bool("return-early", false, "on an error, leave Ready as it was")

type reconciler struct {
	client.Client
	core corev1client.ConfigMapsGetter
}

func (r *reconciler) Reconcile(ctx context.Context, request ctrl.Request) (_ ctrl.Result, err error) {
	var n note.Note
	if err := r.Get(ctx, request.NamespacedName, &n); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	defer func() {
		n.Status.ObservedGeneration = n.Generation
		err = errors.Join(err, r.Status().Update(ctx, &n))
	}()

	if err := n.Spec.Publish(ctx, r.core, n.Name); err != nil {
		setCondition(&n, "Degraded", metav1.ConditionTrue, "PublishFailed", err.Error())
		if *returnEarly {
			return ctrl.Result{}, err
		}
		setCondition(&n, "Ready", metav1.ConditionFalse, "PublishFailed", err.Error())
		return ctrl.Result{}, err
	}
	setCondition(&n, "Degraded", metav1.ConditionFalse, "Published", "")
	setCondition(&n, "Ready", metav1.ConditionTrue, "Published", "")
	return ctrl.Result{}, nil
}

func setCondition(n *note.Note, name string, status metav1.ConditionStatus, reason, message string) {
	meta.SetStatusCondition(&n.Status.Conditions, metav1.Condition{
		Type: name, Status: status, Reason: reason, Message: message, ObservedGeneration: n.Generation,
	})
}

func run(ctx context.Context, config *rest.Config) error {
	ctrl.SetLogger(klog.Background())
	manager, err := ctrl.NewManager(config, ctrl.Options{Scheme: note.Scheme(), Metrics: metrics.Options{BindAddress: "0"}})
	if err != nil {
		return err
	}
	r := &reconciler{Client: manager.GetClient(), core: corev1client.NewForConfigOrDie(config)}
	if err := ctrl.NewControllerManagedBy(manager).For(&note.Note{}).Complete(r); err != nil {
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
