{{- if and .Values.rbac.create .Values.reports.enabled -}}
{{- $name := printf "%s-reports" (include "status-guard.fullname" .) -}}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ quote $name }}
  labels: {{- include "status-guard.labels" . | nindent 4 }}
rules:
  # A replica reads a kind's report, adds its tally and writes it back. The names depend on the cluster's kinds.
  - apiGroups: [status-guard.dev]
    resources: [statusreports]
    verbs: [get, create, update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ quote $name }}
  labels: {{- include "status-guard.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ quote $name }}}
subjects:
  - kind: ServiceAccount
    name: {{ include "status-guard.serviceAccountName" . | quote }}
    namespace: {{ .Release.Namespace | quote }}
{{- end }}
