apiVersion: v1
kind: Namespace
metadata: {name: kmm-operator-system}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: kmm-operator, namespace: kmm-operator-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: kmm-operator}
rules:
  - {apiGroups: [""], resources: [nodes, namespaces], verbs: [get, list, watch, patch]}
  - {apiGroups: [""], resources: [pods], verbs: [list, watch, create, patch, delete]}
  - {apiGroups: [""], resources: [events], verbs: [create, patch]}
  - {apiGroups: [apps], resources: [daemonsets], verbs: [list, watch, create, update, delete]}
  - {apiGroups: [resource.k8s.io], resources: [deviceclasses], verbs: [list, watch, create, update, delete]}
  - {apiGroups: [resource.k8s.io], resources: [resourceclaims], verbs: [get]}
  - {apiGroups: [kmm.sigs.x-k8s.io], resources: [modules], verbs: [list, watch, patch]}
  - {apiGroups: [kmm.sigs.x-k8s.io], resources: [nodemodulesconfigs], verbs: [get, list, watch, create, update]}
  - {apiGroups: [kmm.sigs.x-k8s.io], resources: [moduleimagesconfigs], verbs: [get, list, watch, create, update, delete]}
  - apiGroups: [kmm.sigs.x-k8s.io]
    resources: [modules/status, nodemodulesconfigs/status, moduleimagesconfigs/status]
    verbs: [update]
  # For owner references that block deletion, where the cluster enforces that.
  - apiGroups: [kmm.sigs.x-k8s.io]
    resources: [modules/finalizers, nodemodulesconfigs/finalizers, moduleimagesconfigs/finalizers]
    verbs: [update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: kmm-operator}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: kmm-operator}
subjects:
  - {kind: ServiceAccount, name: kmm-operator, namespace: kmm-operator-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: kmm-operator, namespace: kmm-operator-system}
rules:
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [create]}
  - {apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: [kmm-operator], verbs: [get, update]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: kmm-operator, namespace: kmm-operator-system}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: kmm-operator}
subjects:
  - {kind: ServiceAccount, name: kmm-operator, namespace: kmm-operator-system}
