{{- /* A first install cannot create both a CRD and its objects, so policies from values are files. */ -}}
apiVersion: v1
kind: ConfigMap
metadata: {{- include "status-guard.metadata" (list . "-policies") | nindent 2 }}
{{- with .Values.policies }}
data:
  {{- range $name, $spec := . }}
  {{- if not (kindIs "invalid" $spec) }}
  {{ $name }}.yaml: |
    {{- dict "apiVersion" "status-guard.dev/v1alpha1" "kind" "StatusPolicy" "metadata" (dict "name" $name) "spec" $spec | toYaml | nindent 4 }}
  {{- end }}
  {{- end }}
{{- end }}
