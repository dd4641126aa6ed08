apiVersion: status-guard.dev/v1alpha1
kind: StatusPolicy
metadata: {name: argo-rollouts}
spec:
  match: {groups: [argoproj.io], kinds: [Rollout]}
  rules:
    # A condition is left alone while its status and reason stand, so the generation rises over identical conditions.
    unconfirmed-condition: Ignore
    # Objects from v0.9 hold a hash as their generation, and a hash may be all digits.
    generation-ahead: Ignore
  # lastUpdateTime drives the progress deadline, so it is not listed as volatile.
