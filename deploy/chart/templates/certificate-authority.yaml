{{- with .Values.argocd.certificateAuthority -}}
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "syncsift.metadata" $ | nindent 2 }}
data:
  ca.crt: {{ quote . }}
{{- end }}
