{{- /* Under another name label, so that the Service and the PDB do not select it. */}}
{{- $labels := include "status-guard.labels" . | fromYaml }}
{{- $_ := set $labels "app.kubernetes.io/name" (print (include "status-guard.name" .) "-doctor") -}}
apiVersion: v1
kind: Pod
metadata:
  name: {{ include "status-guard.fullname" . }}-doctor
  namespace: {{ quote .Release.Namespace }}
  labels: {{- toYaml $labels | nindent 4 }}
  annotations:
    helm.sh/hook: test
    helm.sh/hook-delete-policy: before-hook-creation
spec:
  {{- include "status-guard.podBasics" . | nindent 2 }}
  restartPolicy: Never
  containers:
    - name: doctor
      {{- include "status-guard.containerBasics" . | nindent 6 }}
      args: [doctor, --configuration={{ include "status-guard.configurationName" . }}, --wait=1m]
