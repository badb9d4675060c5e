apiVersion: cert-manager.io/v1
kind: Issuer
metadata: {name: widgets}
spec: {selfSigned: {}}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {name: widgets}
spec:
  dnsNames: ["widgets.{{ .Release.Namespace }}.svc"]
  issuerRef: {name: widgets}
  secretName: widgets-tls
---
apiVersion: v1
kind: Service
metadata: {name: widgets}
spec:
  selector: {app: widgets}
  ports: [{port: 443, targetPort: https}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: widgets}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels: {app: widgets}
  template:
    metadata:
      labels: {app: widgets}
    spec:
      containers:
        - name: webhook
          image: example.com/widgets:0.1
          env: [{name: WEBHOOK_CERTIFICATES, value: /cert}]
          ports: [{name: https, containerPort: 9443}]
          readinessProbe: {httpGet: {scheme: HTTPS, port: https, path: /readyz}, periodSeconds: 1, timeoutSeconds: 30}
          volumeMounts: [{name: cert, mountPath: /cert}]
      volumes: [{name: cert, secret: {secretName: widgets-tls}}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: widgets
  annotations: {cert-manager.io/inject-ca-from: "{{ .Release.Namespace }}/widgets"}
webhooks:
  - name: validate.example.com
    clientConfig: {service: {namespace: "{{ .Release.Namespace }}", name: widgets, path: /validate}}
    rules: [{apiGroups: [example.com], apiVersions: [v1], operations: [CREATE], resources: [widgets]}]
    admissionReviewVersions: [v1]
    sideEffects: None
    timeoutSeconds: 30
