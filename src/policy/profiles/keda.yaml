apiVersion: status-guard.dev/v1alpha1
kind: StatusPolicy
metadata: {name: keda}
spec:
  match: {groups: [keda.sh]}
  rules:
    # lastActiveTime moves with each poll, however often that is, and the cool-down is timed from it.
    timestamp-churn: Ignore
