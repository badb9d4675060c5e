# Just what topolvm-node needs, granted to nobody yet.
apiVersion: security.openshift.io/v1
kind: SecurityContextConstraints
metadata: {name: custom}
allowPrivilegedContainer: true
allowHostDirVolumePlugin: true
allowHostPID: true
runAsUser: {type: RunAsAny}
seLinuxContext: {type: RunAsAny}
fsGroup: {type: RunAsAny}
supplementalGroups: {type: RunAsAny}
volumes: [configMap, emptyDir, hostPath, secret]
