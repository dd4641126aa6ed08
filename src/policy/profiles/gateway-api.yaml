apiVersion: status-guard.dev/v1alpha1
kind: StatusPolicy
metadata: {name: gateway-api}
spec:
  match: {groups: [gateway.networking.k8s.io, gateway.networking.x-k8s.io]}
  conditions:
    lists:
      # Gateways and classes.
      - path: status.conditions
      # A Gateway's listeners.
      - {path: "status.listeners[].conditions", keys: [name]}
      # Routes. Two controllers may report on the same parent.
      - {path: "status.parents[].conditions", keys: [parentRef, controllerName]}
      # Policies.
      - {path: "status.ancestors[].conditions", keys: [ancestorRef, controllerName]}
    # There is no Ready; these two are what clients wait for.
    summary: [Accepted, Programmed]
