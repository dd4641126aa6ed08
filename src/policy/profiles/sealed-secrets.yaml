apiVersion: status-guard.dev/v1alpha1
kind: StatusPolicy
metadata: {name: sealed-secrets}
spec:
  match: {groups: [bitnami.com], kinds: [SealedSecret]}
  rules:
    # It sets Synced and observedGeneration together, after each attempt to unseal.
    unconfirmed-condition: Ignore
