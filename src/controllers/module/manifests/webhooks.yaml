apiVersion: v1
kind: Service
metadata: {name: kmm-operator-webhook, namespace: kmm-operator-system}
spec:
  selector: {app: kmm-operator}
  ports:
    - {name: webhook, port: 443, targetPort: webhook}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: kmm-operator}
webhooks:
  - name: vmodule.kb.io
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: Fail
    clientConfig:
      service:
        name: kmm-operator-webhook
        namespace: kmm-operator-system
        path: /validate-kmm-sigs-x-k8s-io-v1beta1-module
    rules:
      - {apiGroups: [kmm.sigs.x-k8s.io], apiVersions: [v1beta1], resources: [modules], operations: [CREATE, UPDATE]}
  - name: namespace-deletion.kmm.sigs.k8s.io
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: Fail
    clientConfig:
      service: {name: kmm-operator-webhook, namespace: kmm-operator-system, path: /validate--v1-namespace}
    objectSelector:
      matchExpressions: [{key: kmm.node.k8s.io/contains-modules, operator: Exists}]
    rules:
      - {apiGroups: [""], apiVersions: [v1], resources: [namespaces], operations: [DELETE]}
