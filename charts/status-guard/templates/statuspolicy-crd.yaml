{{- /* In templates/, not crds/, so that it is upgraded with the chart. */}}
{{- if .Values.crds.enabled -}}
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: statuspolicies.status-guard.dev
  labels: {{- include "status-guard.labels" . | nindent 4 }}
  {{- if .Values.crds.keep }}
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Delete=false,Prune=false
  {{- end }}
{{ .Files.Get "files/statuspolicy-crd-spec.yaml" }}
{{- end }}
