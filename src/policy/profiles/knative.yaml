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
---
apiVersion: status-guard.dev/v1alpha1
kind: StatusPolicy
metadata: {name: knative-service}
spec:
  match: {groups: [serving.knative.dev], kinds: [Service]}
  conditions:
    # After an early return, Ready is computed from conditions of the old generation, and so stays True.
    markAndSweep: true
---
apiVersion: status-guard.dev/v1alpha1
kind: StatusPolicy
metadata: {name: knative-sources}
spec:
  match: {groups: [sources.knative.dev]}
  conditions:
    # As for a Service, when a source's Deployment cannot be updated.
    markAndSweep: true
