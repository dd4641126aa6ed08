{{- define "status-guard.name" -}}
{{- default .Chart.Name .Values.nameOverride | trunc 54 | trimSuffix "-" -}}
{{- end -}}

{{/* 54 characters leave room for the longest suffix. */}}
{{- define "status-guard.fullname" -}}
{{- $name := include "status-guard.name" . -}}
{{- $combined := ternary .Release.Name (printf "%s-%s" .Release.Name $name) (contains $name .Release.Name) -}}
{{- default $combined .Values.fullnameOverride | trunc 54 | trimSuffix "-" -}}
{{- end -}}

{{/* A duration in whole seconds. */}}
{{- define "status-guard.seconds" -}}
{{- toDate "2006-01-02Z07" "1970-01-01Z" | dateModify . | unixEpoch -}}
{{- end -}}

{{- define "status-guard.selectorLabels" -}}
app.kubernetes.io/name: {{ include "status-guard.name" . | quote }}
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end -}}

{{/* `doctor` finds the configurations by part-of. */}}
{{- define "status-guard.labels" -}}
{{- $own := include "status-guard.selectorLabels" . | fromYaml -}}
{{- $_ := set $own "app.kubernetes.io/part-of" "status-guard" -}}
{{- $_ = set $own "app.kubernetes.io/version" .Chart.AppVersion -}}
{{- $_ = set $own "app.kubernetes.io/managed-by" .Release.Service -}}
{{- $_ = set $own "helm.sh/chart" (printf "%s-%s" .Chart.Name .Chart.Version | replace "+" "_" | trunc 63) -}}
{{- merge $own .Values.commonLabels | toYaml -}}
{{- end -}}

{{/* The metadata of a namespaced object, from a list of the root and a suffix for the name. */}}
{{- define "status-guard.metadata" -}}
{{- $root := first . -}}
name: {{ print (include "status-guard.fullname" $root) (last .) | quote }}
namespace: {{ $root.Release.Namespace | quote }}
labels: {{- include "status-guard.labels" $root | nindent 2 }}
{{- end -}}

{{- define "status-guard.serviceAccountName" -}}
{{- if not (or .Values.serviceAccount.create .Values.serviceAccount.name) -}}
{{- fail "serviceAccount.name is needed when serviceAccount.create is false" -}}
{{- end -}}
{{- default (include "status-guard.fullname" .) .Values.serviceAccount.name -}}
{{- end -}}

{{- define "status-guard.image" -}}
{{- with .Values.image -}}
{{ .repository }}:{{ default $.Chart.AppVersion .tag }}{{ with .digest }}@{{ . }}{{ end }}
{{- end -}}
{{- end -}}

{{- define "status-guard.dnsName" -}}
{{ include "status-guard.fullname" . }}.{{ .Release.Namespace }}.svc
{{- end -}}

{{/* Fixed rules get configurations of another name, so that Helm and a pod never both own `rules`. */}}
{{- define "status-guard.configurationName" -}}
{{ include "status-guard.fullname" . }}{{ if .Values.fixedResources }}-fixed{{ end }}
{{- end -}}

{{/* A digest of all that decides the rules. During an upgrade, only pods that have the new one write them. */}}
{{- define "status-guard.revision" -}}
{{- $selection := list (omit .Values.include "namespaces") (omit .Values.exclude "namespaces") -}}
{{- list $selection .Values.extraArgs (include "status-guard.image" .) | toJson | sha256sum | trunc 16 -}}
{{- end -}}

{{/* Not empty if the pods publish the caBundle. */}}
{{- define "status-guard.publishesBundle" -}}
{{- with .Values.certificates -}}
{{- if or (eq .source "selfManaged") (and (eq .source "secret") (not .secret.caBundle)) (include "status-guard.mountsBundle" $) }}true{{ end -}}
{{- end -}}
{{- end -}}

{{/*
Not empty if the pods get certificates.secret.caBundle as a file, because they already own the live caBundle.
Helm 4 refuses to take a field from its owner, and replacing it would cut off the pods that still have the old CA.
*/}}
{{- define "status-guard.mountsBundle" -}}
{{- if and (eq .Values.certificates.source "secret") .Values.certificates.secret.caBundle -}}
  {{- $live := lookup "admissionregistration.k8s.io/v1" "MutatingWebhookConfiguration" "" (include "status-guard.configurationName" .) -}}
  {{- range dig "metadata" "managedFields" list $live -}}
    {{- if and (eq .manager "status-guard") (contains "f:caBundle" (toJson .fieldsV1)) }}true{{ end -}}
  {{- end -}}
{{- end -}}
{{- end -}}

{{/* What the guard's pods and the test pod share. */}}
{{- define "status-guard.podBasics" -}}
serviceAccountName: {{ include "status-guard.serviceAccountName" . | quote }}
automountServiceAccountToken: true
enableServiceLinks: false
securityContext: {{- toYaml .Values.podSecurityContext | nindent 2 }}
{{- range $field := list "imagePullSecrets" "nodeSelector" "tolerations" }}
{{- with get $.Values $field }}
{{ $field }}: {{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}
{{- end -}}

{{- define "status-guard.containerBasics" -}}
image: {{ include "status-guard.image" . | quote }}
imagePullPolicy: {{ .Values.image.pullPolicy }}
securityContext: {{- toYaml .Values.containerSecurityContext | nindent 2 }}
resources: {{- toYaml .Values.resources | nindent 2 }}
terminationMessagePolicy: FallbackToLogsOnError
{{- end -}}
