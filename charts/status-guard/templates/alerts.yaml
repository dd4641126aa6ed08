{{- if .Values.prometheusRule.enabled -}}
{{- $metadata := include "status-guard.metadata" (list . "") | fromYaml -}}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata: {{- mergeOverwrite $metadata (pick .Values.prometheusRule "labels") | toYaml | nindent 2 }}
spec: {{- .Files.Get "files/alerts.yaml" | trim | nindent 2 }}
{{- end }}
