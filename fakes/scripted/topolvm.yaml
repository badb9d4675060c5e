apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: topolvm-provisioner}
rules:
  - {apiGroups: [""], resources: [persistentvolumes], verbs: [list, watch, create, patch, delete]}
  - {apiGroups: [""], resources: [persistentvolumeclaims], verbs: [list, watch, update]}
  - {apiGroups: [""], resources: [events], verbs: [create, patch]}
  - {apiGroups: [storage.k8s.io], resources: [storageclasses], verbs: [list, watch]}
  - {apiGroups: [storage.k8s.io], resources: [csistoragecapacities], verbs: [create, patch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: topolvm-provisioner}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: topolvm-provisioner}
subjects:
  - {kind: ServiceAccount, name: topolvm-node, namespace: lvm-operator-system}
