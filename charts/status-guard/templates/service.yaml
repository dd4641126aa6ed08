apiVersion: v1
kind: Service
metadata:
  {{- include "status-guard.metadata" (list . "") | nindent 2 }}
  {{- with .Values.service.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  selector: {{- include "status-guard.selectorLabels" . | nindent 4 }}
  sessionAffinity: {{ .Values.service.sessionAffinity }}
  ports:
    - {name: webhook, port: {{ .Values.service.port }}, targetPort: webhook, protocol: TCP}
    - {name: metrics, port: {{ .Values.metricsPort }}, targetPort: metrics, protocol: TCP}
