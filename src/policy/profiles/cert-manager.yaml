apiVersion: status-guard.dev/v1alpha1
kind: StatusPolicy
metadata: {name: cert-manager}
spec:
  match: {groups: [cert-manager.io], kinds: [Certificate]}
  rules:
    # Each condition has a controller of its own, so after an edit Issuing is often set a moment before Ready.
    lagging-condition: Ignore
    # One of those controllers adds Issuing, and another removes it when it is done.
    condition-dropped: Ignore
