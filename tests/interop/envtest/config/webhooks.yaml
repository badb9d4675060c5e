# envtest turns each Service into the URL of the suite's own webhook server.
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: widgets}
webhooks:
  - name: default.example.com
    clientConfig: {service: {namespace: system, name: widgets, path: /default}}
    rules: [{apiGroups: [example.com], apiVersions: [v1], operations: [CREATE], resources: [widgets]}]
    admissionReviewVersions: [v1]
    sideEffects: None
    timeoutSeconds: 30
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: widgets}
webhooks:
  - name: validate.example.com
    clientConfig: {service: {namespace: system, name: widgets, path: /validate}}
    rules: [{apiGroups: [example.com], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [widgets]}]
    admissionReviewVersions: [v1]
    sideEffects: None
    timeoutSeconds: 30
