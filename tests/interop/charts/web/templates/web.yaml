apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: {{ .Values.replicas }}
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: web, image: "web:{{ .Values.tag }}"}]
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent}
spec:
  selector: {matchLabels: {app: agent}}
  template:
    metadata: {labels: {app: agent}}
    spec:
      containers: [{name: agent, image: "agent:{{ .Values.tag }}"}]
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec:
  selector: {app: web}
  ports: [{port: 80}]
---
apiVersion: example.com/v1
kind: Widget
metadata: {name: web}
spec: {}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: web
  annotations: {helm.sh/hook: post-install}
data:
  seen: {{ .Capabilities.KubeVersion.Version }} {{ (lookup "v1" "Namespace" "" "default" | dig "metadata" "name" "none") }}
