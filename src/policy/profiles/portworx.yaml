apiVersion: status-guard.dev/v1alpha1
kind: StatusPolicy
metadata: {name: portworx}
spec:
  match: {groups: ["*.libopenstorage.org"]}
  rules:
    # The operator reads its own words back: it stops an install while its Preflight condition says Failed.
    legacy-status: Warn
