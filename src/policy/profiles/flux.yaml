apiVersion: status-guard.dev/v1alpha1
kind: StatusPolicy
metadata: {name: flux}
spec:
  match: {groups: ["*.toolkit.fluxcd.io"]}
  rules:
    # A stalled reconcile raises the generation, and the conditions that it did not reach keep their stamps.
    lagging-condition: Ignore
  conditions:
    # Flux's setter moves the time on a new message too.
    transitionOn: [status, reason, message]
