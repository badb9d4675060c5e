# The operator adds the namespace, the image, the placement and a label with the LVMCluster's name.
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: vg-manager
  labels: {app: vg-manager}
spec:
  selector:
    matchLabels: {app: vg-manager}
  template:
    metadata:
      labels: {app: vg-manager}
    spec:
      serviceAccountName: vg-manager
      hostPID: true
      volumes:
        - {name: lvmd-conf, hostPath: {path: /etc/topolvm, type: DirectoryOrCreate}}
        - {name: device-dir, hostPath: {path: /dev}}
        - {name: run-udev, hostPath: {path: /run/udev}}
        - {name: sys, hostPath: {path: /sys}}
      containers:
        - name: vg-manager
          command: [/vgmanager]
          securityContext: {privileged: true, runAsUser: 0}
          env:
            - {name: NODE_NAME, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}
            - {name: POD_NAMESPACE, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}
            - {name: POD_NAME, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
          volumeMounts:
            - {name: lvmd-conf, mountPath: /etc/topolvm, mountPropagation: HostToContainer}
            - {name: device-dir, mountPath: /dev, mountPropagation: HostToContainer}
            - {name: run-udev, mountPath: /run/udev, mountPropagation: HostToContainer}
            - {name: sys, mountPath: /sys, mountPropagation: HostToContainer}
