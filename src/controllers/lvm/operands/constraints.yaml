# The operator adds each one's service account to its users.
apiVersion: security.openshift.io/v1
kind: SecurityContextConstraints
metadata: {name: odf-lvm-topolvm-node}
allowPrivilegedContainer: true
allowPrivilegeEscalation: true
allowHostDirVolumePlugin: true
allowHostPID: true
allowHostIPC: false
allowHostNetwork: false
allowHostPorts: false
readOnlyRootFilesystem: false
runAsUser: {type: RunAsAny}
seLinuxContext: {type: RunAsAny}
fsGroup: {type: RunAsAny}
supplementalGroups: {type: RunAsAny}
volumes: [configMap, emptyDir, hostPath, secret]
---
apiVersion: security.openshift.io/v1
kind: SecurityContextConstraints
metadata: {name: odf-lvm-vgmanager}
allowPrivilegedContainer: true
allowPrivilegeEscalation: true
allowHostDirVolumePlugin: true
allowHostPID: true
allowHostIPC: true
allowHostNetwork: false
allowHostPorts: false
readOnlyRootFilesystem: false
runAsUser: {type: RunAsAny}
seLinuxContext: {type: MustRunAs}
fsGroup: {type: MustRunAs}
supplementalGroups: {type: RunAsAny}
volumes: [configMap, emptyDir, hostPath, secret]
