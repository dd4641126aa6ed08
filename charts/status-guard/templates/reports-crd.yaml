{{- if and .Values.crds.enabled .Values.reports.enabled -}}
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: statusreports.status-guard.dev
  labels: {{- include "status-guard.labels" . | nindent 4 }}
  {{- if .Values.crds.keep }}
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Delete=false,Prune=false
  {{- end }}
spec: {{- .Files.Get "files/statusreport-crd-spec.yaml" | trim | nindent 2 }}
{{- end }}
