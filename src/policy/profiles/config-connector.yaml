apiVersion: status-guard.dev/v1alpha1
kind: StatusPolicy
metadata: {name: config-connector}
spec:
  match: {groups: ["*.cnrm.cloud.google.com"]}
  rules:
    # The one Ready condition has no stamp and keeps its time, so an edit that ends the same way resends it unchanged.
    unconfirmed-condition: Ignore
