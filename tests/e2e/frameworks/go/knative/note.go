package main

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"knative.dev/pkg/apis"
	duckv1 "knative.dev/pkg/apis/duck/v1"

	"example.test/frameworks/note"
)

// Ready is computed from these two. None of the three has an observedGeneration.
const (
	textAccepted apis.ConditionType = "TextAccepted"
	published    apis.ConditionType = "Published"
)

var conditionSet = apis.NewLivingConditionSet(textAccepted, published)

// Note is the kind as Knative sees it.
type Note struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`
	Spec              note.Spec     `json:"spec"`
	Status            duckv1.Status `json:"status"`
}

// GetStatus implements duckv1.KRShaped.
func (n *Note) GetStatus() *duckv1.Status { return &n.Status }

// GetConditionSet implements duckv1.KRShaped.
func (n *Note) GetConditionSet() apis.ConditionSet { return conditionSet }
