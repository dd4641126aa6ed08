apiVersion: status-guard.dev/v1alpha1
kind: StatusPolicy
metadata: {name: strimzi}
spec:
  match: {groups: ["*.strimzi.io"]}
  conditions:
    # Each warning is an entry of its own.
    repeatable: [Warning]
