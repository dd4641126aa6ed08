apiVersion: status-guard.dev/v1alpha1
kind: StatusPolicy
metadata: {name: kubeblocks}
spec:
  match: {groups: [workloads.kubeblocks.io], kinds: [InstanceSet]}
  rules:
    # The controller stores the new generation first, and reassesses only once that is stored. A default denial
    # could only delay every edit.
    stale-condition: Warn
