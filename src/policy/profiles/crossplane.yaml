apiVersion: status-guard.dev/v1alpha1
kind: StatusPolicy
metadata: {name: crossplane}
spec:
  match: {groups: ["*.crossplane.io", "*.upbound.io"]}
  conditions:
    # A new message replaces the entry, time and all.
    transitionOn: [status, reason, message]
