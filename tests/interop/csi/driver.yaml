apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {name: dirs.example.com}
spec: {attachRequired: false, podInfoOnMount: true, volumeLifecycleModes: [Persistent, Ephemeral]}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: dirs}
provisioner: dirs.example.com
volumeBindingMode: WaitForFirstConsumer
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: dirs}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: dirs}
rules:
  - {apiGroups: [""], resources: [persistentvolumeclaims], verbs: [list, watch]}
  - {apiGroups: [""], resources: [persistentvolumes], verbs: [create]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: dirs}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: dirs}
subjects: [{kind: ServiceAccount, name: dirs, namespace: default}]
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: dirs}
spec:
  selector: {matchLabels: {app: dirs}}
  template:
    metadata: {labels: {app: dirs}}
    spec:
      serviceAccountName: dirs
      terminationGracePeriodSeconds: 1
      volumes:
        - {name: kubelet, hostPath: {path: /var/lib/kubelet}}
        - {name: data, hostPath: {path: /var/lib/dirs, type: DirectoryOrCreate}}
      containers:
        - name: plugin
          image: example.com/dirs:1
          securityContext: {privileged: true}
          env: [{name: NODE_NAME, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}]
          volumeMounts:
            - {name: kubelet, mountPath: /var/lib/kubelet, mountPropagation: Bidirectional}
            - {name: data, mountPath: /data}
