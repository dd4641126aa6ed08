apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: samples.demo.status-guard.dev}
spec:
  group: demo.status-guard.dev
  names: {kind: Sample, plural: samples}
  scope: Namespaced
  versions:
    - {name: v1, served: true, storage: true, subresources: {status: {}},
       schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
---
apiVersion: status-guard.dev/v1alpha1
kind: StatusPolicy
metadata: {name: sample}
spec: {match: {groups: [demo.status-guard.dev]}, mode: Enforce}
