apiVersion: fauxlet/v1
kind: Scenario
description: >
  A claim is sent only to a node that its class allows and where its driver has published room. A provisioner that
  takes the node off the claim has the pod scheduled anew.
cluster: {nodes: 3}
steps:
  - apply:
      - {apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: {name: lvm.example.com}, spec: {storageCapacity: true, attachRequired: false}}
      - {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: lvm}, provisioner: lvm.example.com, volumeBindingMode: WaitForFirstConsumer, allowedTopologies: [{matchLabelExpressions: [{key: kubernetes.io/hostname, values: [n1, n2]}]}]}
      - {apiVersion: storage.k8s.io/v1, kind: CSIStorageCapacity, metadata: {name: n1}, storageClassName: lvm, capacity: 9Gi, maximumVolumeSize: 2Gi, nodeTopology: {matchLabels: {kubernetes.io/hostname: n1}}}
      - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 5Gi}}, storageClassName: lvm}}
      - {apiVersion: v1, kind: Pod, metadata: {name: user}, spec: {volumes: [{name: data, persistentVolumeClaim: {claimName: data}}], containers: [{name: main, image: app, volumeMounts: [{name: data, mountPath: /data}]}]}}
  - expect: {event: {about: pod/user, message: {$contains: "1 node(s) didn't find available persistent volumes to bind, 2 node(s) did not have enough free storage."}}}
  - apply: {apiVersion: storage.k8s.io/v1, kind: CSIStorageCapacity, metadata: {name: n2}, storageClassName: lvm, capacity: 5Gi, nodeTopology: {matchLabels: {kubernetes.io/hostname: n2}}}
  - expect: {object: {kind: PersistentVolumeClaim, metadata: {annotations: {volume.kubernetes.io/selected-node: n2, volume.kubernetes.io/storage-provisioner: lvm.example.com}}}}
  - delete: csistoragecapacity/n2
  - patch: {kind: CSIStorageCapacity, metadata: {name: n1}, maximumVolumeSize: 9Gi}
  - patch: {kind: PersistentVolumeClaim, metadata: {name: data, annotations: {volume.kubernetes.io/selected-node: null}}}
  - expect: {event: {about: pod/user, reason: FailedScheduling, message: 'running PreBind plugin "VolumeBinding": binding volumes: provisioning failed for PVC "data"'}}
  - expect: {object: {kind: PersistentVolumeClaim, metadata: {annotations: {volume.kubernetes.io/selected-node: n1}}}}
