{{- define "syncsift.name" -}}
{{- ternary .Release.Name (printf "%s-syncsift" .Release.Name) (contains "syncsift" .Release.Name) | trunc 63 | trimSuffix "-" -}}
{{- end -}}

{{- define "syncsift.selector" -}}
app.kubernetes.io/name: syncsift
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end -}}

{{- define "syncsift.metadata" -}}
name: {{ include "syncsift.name" . }}
namespace: {{ .Release.Namespace | quote }}
labels:
  {{- include "syncsift.selector" . | nindent 2 }}
  app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
  app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end -}}
