apiVersion: status-guard.dev/v1alpha1
kind: StatusPolicy
metadata: {name: rabbitmq}
spec:
  match: {groups: [rabbitmq.com], kinds: [RabbitmqCluster]}
  rules:
    # It raises observedGeneration only at the end of a pass that succeeded, with every replica ready.
    unconfirmed-condition: Ignore
