# What is stored before each case.
- {apiVersion: v1, kind: Namespace, metadata: {name: admin, labels: {resource.kubernetes.io/admin-access: "true"}}}
- {apiVersion: v1, kind: Namespace, metadata: {name: baseline, labels: {pod-security.kubernetes.io/enforce: baseline}}}
- {apiVersion: v1, kind: Namespace, metadata: {name: warned, labels: {pod-security.kubernetes.io/warn: restricted}}}
- apiVersion: v1
  kind: Namespace
  metadata: {name: restricted, labels: {pod-security.kubernetes.io/enforce: restricted}}
- apiVersion: v1
  kind: Namespace
  metadata:
    name: old-restricted
    labels: {pod-security.kubernetes.io/enforce: restricted, pod-security.kubernetes.io/enforce-version: v1.18}
- apiVersion: v1
  kind: ServiceAccount
  metadata: {name: puller, namespace: default}
  automountServiceAccountToken: false
  imagePullSecrets: [{name: registry}]
