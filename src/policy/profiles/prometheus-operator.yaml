apiVersion: status-guard.dev/v1alpha1
kind: StatusPolicy
metadata: {name: prometheus-operator}
spec:
  match: {groups: [monitoring.coreos.com]}
  rules:
    # Degraded is a deliberate fourth value: some replicas are serving.
    legacy-status: Ignore
  conditions:
    lists:
      # Prometheus, Alertmanager and the other workloads.
      - path: status.conditions
      # Configuration resources report once for each workload that selects them.
      - {path: "status.bindings[].conditions", keys: [group, resource, namespace, name]}
