{{- if .Values.grafanaDashboard.enabled -}}
{{- $metadata := include "status-guard.metadata" (list . "-grafana") | fromYaml -}}
{{- $_ := mergeOverwrite $metadata (pick .Values.grafanaDashboard "labels" "annotations") -}}
{{- $_ = set $metadata "namespace" (default .Release.Namespace .Values.grafanaDashboard.namespace) -}}
apiVersion: v1
kind: ConfigMap
metadata: {{- toYaml $metadata | nindent 2 }}
data:
  status-guard.json: | {{- .Files.Get "files/dashboard.json" | trim | nindent 4 }}
{{- end }}
