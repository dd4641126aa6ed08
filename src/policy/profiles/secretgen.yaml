apiVersion: status-guard.dev/v1alpha1
kind: StatusPolicy
metadata: {name: secretgen}
spec:
  match: {groups: [secretgen.carvel.dev, secretgen.k14s.io]}
  rules:
    # It replaces its conditions in the pass that raises observedGeneration.
    unconfirmed-condition: Ignore
