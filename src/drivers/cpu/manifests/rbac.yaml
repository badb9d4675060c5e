apiVersion: v1
kind: ServiceAccount
metadata: {name: dracpu, namespace: kube-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: dracpu}
rules:
  # The Node owns the slices.
  - {apiGroups: [""], resources: [nodes], verbs: [get]}
  - {apiGroups: [resource.k8s.io], resources: [resourceclaims], verbs: [get]}
  - {apiGroups: [resource.k8s.io], resources: [resourceslices], verbs: [list, watch, create, update, delete]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: dracpu}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: dracpu}
subjects:
  - {kind: ServiceAccount, name: dracpu, namespace: kube-system}
