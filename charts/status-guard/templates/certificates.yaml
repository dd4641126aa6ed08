{{- $fullname := include "status-guard.fullname" . }}
{{- $certificates := .Values.certificates }}
{{- if eq $certificates.source "selfManaged" }}
{{- /* The pods fill it. It is in the chart so that an uninstall takes the key with it. */}}
---
apiVersion: v1
kind: Secret
metadata: {{- include "status-guard.metadata" (list . "-ca") | nindent 2 }}
type: Opaque
{{- else if eq $certificates.source "certManager" }}
{{- if not $certificates.certManager.issuerRef }}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata: {{- include "status-guard.metadata" (list . "-root") | nindent 2 }}
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {{- include "status-guard.metadata" (list . "-root") | nindent 2 }}
spec:
  isCA: true
  commonName: status-guard CA
  secretName: {{ $fullname }}-root
  duration: 87600h
  {{- /* With the same key, leaves from before a renewal stay valid. */}}
  privateKey: {algorithm: ECDSA, size: 256, rotationPolicy: Never}
  issuerRef: {group: cert-manager.io, kind: Issuer, name: {{ $fullname }}-root}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata: {{- include "status-guard.metadata" (list . "") | nindent 2 }}
spec:
  ca: {secretName: {{ $fullname }}-root}
{{- end }}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {{- include "status-guard.metadata" (list . "") | nindent 2 }}
spec:
  secretName: {{ $fullname }}-tls
  dnsNames: [{{ include "status-guard.dnsName" . }}]
  duration: {{ $certificates.certManager.duration }}
  usages: [digital signature, server auth]
  privateKey: {algorithm: ECDSA, size: 256, rotationPolicy: Always}
  issuerRef: {{ $certificates.certManager.issuerRef | default (dict "group" "cert-manager.io" "kind" "Issuer" "name" $fullname) | toJson }}
{{- end }}
{{- if include "status-guard.mountsBundle" . }}
---
apiVersion: v1
kind: ConfigMap
metadata: {{- include "status-guard.metadata" (list . "-ca") | nindent 2 }}
data:
  ca.crt: {{ quote $certificates.secret.caBundle }}
{{- end }}
{{- with .Values.clientCertificates.caBundle }}
---
apiVersion: v1
kind: ConfigMap
metadata: {{- include "status-guard.metadata" (list $ "-clients") | nindent 2 }}
data:
  ca.crt: {{ quote . }}
{{- end }}
