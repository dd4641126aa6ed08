apiVersion: status-guard.dev/v1alpha1
kind: StatusPolicy
metadata: {name: cluster-api}
spec:
  match: {groups: [cluster.x-k8s.io, "*.cluster.x-k8s.io"]}
  rules:
    # Other controllers keep their own conditions on a Machine, and those lag when its generation rises.
    lagging-condition: Ignore
    # The old list has no stamps, and is resent unchanged by the patch that raises the generation.
    unconfirmed-condition: Ignore
  conditions:
    lists:
      # The standard list in v1beta2, the old one in v1beta1.
      - path: status.conditions
      # The old list in v1beta2.
      - path: status.deprecated.v1beta1.conditions
      # The standard list in v1beta1.
      - path: status.v1beta2.conditions
    # The old list's time moves with any field, and health checks time remediation from it.
    transitionOn: [status, reason, message, severity]
