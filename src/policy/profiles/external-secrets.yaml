apiVersion: status-guard.dev/v1alpha1
kind: StatusPolicy
metadata: {name: external-secrets}
spec:
  match: {groups: [external-secrets.io]}
  rules:
    # refreshTime moves with each refresh, however often that is, and the next one is scheduled from it.
    timestamp-churn: Ignore
