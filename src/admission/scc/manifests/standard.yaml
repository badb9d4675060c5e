# The standard constraints of OpenShift 4.9. A flag that is left out is false; allowPrivilegeEscalation is true.
apiVersion: security.openshift.io/v1
kind: SecurityContextConstraints
metadata: {name: restricted}
groups: ["system:authenticated"]
requiredDropCapabilities: [KILL, MKNOD, SETUID, SETGID]
runAsUser: {type: MustRunAsRange}
seLinuxContext: {type: MustRunAs}
fsGroup: {type: MustRunAs}
supplementalGroups: {type: RunAsAny}
volumes: [configMap, downwardAPI, emptyDir, persistentVolumeClaim, projected, secret]
---
apiVersion: security.openshift.io/v1
kind: SecurityContextConstraints
metadata: {name: nonroot}
requiredDropCapabilities: [KILL, MKNOD, SETUID, SETGID]
runAsUser: {type: MustRunAsNonRoot}
seLinuxContext: {type: MustRunAs}
fsGroup: {type: RunAsAny}
supplementalGroups: {type: RunAsAny}
volumes: [configMap, downwardAPI, emptyDir, persistentVolumeClaim, projected, secret]
---
apiVersion: security.openshift.io/v1
kind: SecurityContextConstraints
metadata: {name: anyuid}
priority: 10
groups: ["system:cluster-admins"]
requiredDropCapabilities: [MKNOD]
runAsUser: {type: RunAsAny}
seLinuxContext: {type: MustRunAs}
fsGroup: {type: RunAsAny}
supplementalGroups: {type: RunAsAny}
volumes: [configMap, downwardAPI, emptyDir, persistentVolumeClaim, projected, secret]
---
apiVersion: security.openshift.io/v1
kind: SecurityContextConstraints
metadata: {name: hostmount-anyuid}
allowHostDirVolumePlugin: true
requiredDropCapabilities: [MKNOD]
runAsUser: {type: RunAsAny}
seLinuxContext: {type: MustRunAs}
fsGroup: {type: RunAsAny}
supplementalGroups: {type: RunAsAny}
volumes: [configMap, downwardAPI, emptyDir, persistentVolumeClaim, projected, secret, hostPath, nfs]
---
apiVersion: security.openshift.io/v1
kind: SecurityContextConstraints
metadata: {name: hostnetwork}
allowHostNetwork: true
allowHostPorts: true
requiredDropCapabilities: [KILL, MKNOD, SETUID, SETGID]
runAsUser: {type: MustRunAsRange}
seLinuxContext: {type: MustRunAs}
fsGroup: {type: MustRunAs}
supplementalGroups: {type: MustRunAs}
volumes: [configMap, downwardAPI, emptyDir, persistentVolumeClaim, projected, secret]
---
apiVersion: security.openshift.io/v1
kind: SecurityContextConstraints
metadata: {name: hostaccess}
allowHostDirVolumePlugin: true
allowHostIPC: true
allowHostNetwork: true
allowHostPID: true
allowHostPorts: true
requiredDropCapabilities: [KILL, MKNOD, SETUID, SETGID]
runAsUser: {type: MustRunAsRange}
seLinuxContext: {type: MustRunAs}
fsGroup: {type: MustRunAs}
supplementalGroups: {type: RunAsAny}
volumes: [configMap, downwardAPI, emptyDir, persistentVolumeClaim, projected, secret, hostPath]
---
apiVersion: security.openshift.io/v1
kind: SecurityContextConstraints
metadata: {name: privileged}
users: ["system:admin"]
groups: ["system:cluster-admins", "system:nodes", "system:masters"]
allowPrivilegedContainer: true
allowHostDirVolumePlugin: true
allowHostIPC: true
allowHostNetwork: true
allowHostPID: true
allowHostPorts: true
allowedCapabilities: ["*"]
allowedUnsafeSysctls: ["*"]
seccompProfiles: ["*"]
runAsUser: {type: RunAsAny}
seLinuxContext: {type: RunAsAny}
fsGroup: {type: RunAsAny}
supplementalGroups: {type: RunAsAny}
volumes: ["*"]
