// Package note holds what the Go controllers share: the kind Note, and the work that it asks for.
package note

import (
	"context"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	applycorev1 "k8s.io/client-go/applyconfigurations/core/v1"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
)

// GroupVersion is that of the CRD in crd.yaml.
var GroupVersion = schema.GroupVersion{Group: "example.test", Version: "v1"}

// Spec asks for a text to be published in a namespace.
type Spec struct {
	Text      string `json:"text"`
	Namespace string `json:"namespace"`
}

// Publish writes the text to a ConfigMap, which fails for as long as the namespace is missing.
func (s Spec) Publish(ctx context.Context, core corev1client.ConfigMapsGetter, name string) error {
	configMap := applycorev1.ConfigMap(name, s.Namespace).WithData(map[string]string{"text": s.Text})
	_, err := core.ConfigMaps(s.Namespace).Apply(ctx, configMap, metav1.ApplyOptions{FieldManager: "notes"})
	return err
}

// Status has the standard conditions, each with its own observedGeneration.
type Status struct {
	ObservedGeneration int64              `json:"observedGeneration,omitempty"`
	Conditions         []metav1.Condition `json:"conditions,omitempty"`
}

// Note is the kind as controller-runtime and Flux see it.
type Note struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`
	Spec              Spec   `json:"spec"`
	Status            Status `json:"status,omitzero"`
}

// GetConditions is for Flux's condition helpers.
func (n *Note) GetConditions() []metav1.Condition { return n.Status.Conditions }

// SetConditions is for Flux's condition helpers.
func (n *Note) SetConditions(conditions []metav1.Condition) { n.Status.Conditions = conditions }

// DeepCopyObject implements runtime.Object.
func (n *Note) DeepCopyObject() runtime.Object {
	out := *n
	n.ObjectMeta.DeepCopyInto(&out.ObjectMeta)
	out.Status.Conditions = slices.Clone(n.Status.Conditions)
	return &out
}

// NoteList is a list of Notes.
type NoteList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`
	Items           []Note `json:"items"`
}

// DeepCopyObject implements runtime.Object.
func (l *NoteList) DeepCopyObject() runtime.Object {
	out := NoteList{TypeMeta: l.TypeMeta, ListMeta: *l.ListMeta.DeepCopy()}
	for i := range l.Items {
		out.Items = append(out.Items, *l.Items[i].DeepCopyObject().(*Note))
	}
	return &out
}

// Scheme knows Note and nothing else.
func Scheme() *runtime.Scheme {
	scheme := runtime.NewScheme()
	scheme.AddKnownTypes(GroupVersion, &Note{}, &NoteList{})
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return scheme
}
