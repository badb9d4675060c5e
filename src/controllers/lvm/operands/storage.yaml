apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {name: topolvm.cybozu.com}
spec: {attachRequired: false, podInfoOnMount: true, storageCapacity: true, volumeLifecycleModes: [Persistent]}
---
# The operator makes one for each device class.
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: topolvm-CLASS}
provisioner: topolvm.cybozu.com
volumeBindingMode: WaitForFirstConsumer
allowVolumeExpansion: true
parameters: {csi.storage.k8s.io/fstype: xfs}
