apiVersion: status-guard.dev/v1alpha1
kind: StatusPolicy
metadata: {name: portworx}
spec:
  match: {groups: ["*.libopenstorage.org"]}
  rules:
    # The operator reads its own words back: it stops an install while its Preflight condition says Failed.
    legacy-status: Warn
---
apiVersion: status-guard.dev/v1alpha1
kind: StatusPolicy
metadata: {name: portworx-storage-cluster}
spec:
  match: {groups: [core.libopenstorage.org], kinds: [StorageCluster]}
  conditions:
    # A condition is identified by its source and its type, so each type occurs once for each source.
    repeatable: [Preflight, Install, Update, Delete, Migration, RuntimeState]
    # There is no reason, and the operator moves the time on a new message too.
    transitionOn: [status, message]
