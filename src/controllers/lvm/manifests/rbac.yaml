apiVersion: v1
kind: Namespace
metadata:
  name: lvm-operator-system
  labels: {pod-security.kubernetes.io/enforce: privileged}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: lvm-operator, namespace: lvm-operator-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: lvm-operator}
rules:
  - {apiGroups: [lvm.topolvm.io], resources: [lvmclusters], verbs: [list, watch, update]}
  - {apiGroups: [lvm.topolvm.io], resources: [lvmclusters/status, lvmclusters/finalizers], verbs: [update]}
  - {apiGroups: [""], resources: [nodes], verbs: [list, watch]}
  - {apiGroups: [storage.k8s.io], resources: [storageclasses], verbs: [list, watch, create, update, delete]}
  - {apiGroups: [storage.k8s.io], resources: [csidrivers], verbs: [list, watch, create]}
  - {apiGroups: [storage.k8s.io], resources: [csidrivers], resourceNames: [topolvm.cybozu.com], verbs: [update, delete]}
  - {apiGroups: [security.openshift.io], resources: [securitycontextconstraints], verbs: [get, list, watch, create]}
  - apiGroups: [security.openshift.io]
    resources: [securitycontextconstraints]
    resourceNames: [odf-lvm-topolvm-node, odf-lvm-vgmanager]
    verbs: [update, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: lvm-operator}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: lvm-operator}
subjects:
  - {kind: ServiceAccount, name: lvm-operator, namespace: lvm-operator-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: lvm-operator, namespace: lvm-operator-system}
rules:
  - {apiGroups: [apps], resources: [daemonsets], verbs: [list, watch, create, update, delete]}
  - {apiGroups: [lvm.topolvm.io], resources: [lvmvolumegroups], verbs: [list, watch, create, update, delete]}
  - {apiGroups: [lvm.topolvm.io], resources: [lvmvolumegroupnodestatuses], verbs: [list, watch, delete]}
  # Its own pod names its image.
  - {apiGroups: [""], resources: [pods], verbs: [get]}
  # Only Events say why a DaemonSet's pods are refused.
  - {apiGroups: [""], resources: [events], verbs: [list, watch]}
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [create]}
  - {apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: [lvm-operator], verbs: [get, update]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: lvm-operator, namespace: lvm-operator-system}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: lvm-operator}
subjects:
  - {kind: ServiceAccount, name: lvm-operator, namespace: lvm-operator-system}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: vg-manager, namespace: lvm-operator-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: vg-manager}
rules:
  - {apiGroups: [""], resources: [nodes], verbs: [list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: vg-manager}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vg-manager}
subjects:
  - {kind: ServiceAccount, name: vg-manager, namespace: lvm-operator-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: vg-manager, namespace: lvm-operator-system}
rules:
  - {apiGroups: [lvm.topolvm.io], resources: [lvmvolumegroups], verbs: [list, watch]}
  - {apiGroups: [lvm.topolvm.io], resources: [lvmvolumegroupnodestatuses], verbs: [list, watch, create, update]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: vg-manager, namespace: lvm-operator-system}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: vg-manager}
subjects:
  - {kind: ServiceAccount, name: vg-manager, namespace: lvm-operator-system}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: topolvm-node, namespace: lvm-operator-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: topolvm-node}
rules:
  - {apiGroups: [""], resources: [nodes], verbs: [get, list, watch, update, patch]}
  - apiGroups: [topolvm.cybozu.com]
    resources: [logicalvolumes, logicalvolumes/status]
    verbs: [get, list, watch, create, update, patch, delete]
  - {apiGroups: [storage.k8s.io], resources: [csidrivers], verbs: [get, list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: topolvm-node}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: topolvm-node}
subjects:
  - {kind: ServiceAccount, name: topolvm-node, namespace: lvm-operator-system}
