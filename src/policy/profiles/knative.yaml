apiVersion: status-guard.dev/v1alpha1
kind: StatusPolicy
metadata: {name: knative}
spec:
  match: {groups: ["*.knative.dev"]}
  rules:
    # Conditions are reassessed for each generation, and get their old times back when nothing changed.
    unconfirmed-condition: Ignore
  conditions:
    # The time moves with any field, and scale-to-zero is timed from it.
    transitionOn: [status, reason, message, severity]
