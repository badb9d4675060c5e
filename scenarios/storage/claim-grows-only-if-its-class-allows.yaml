apiVersion: fauxlet/v1
kind: Scenario
description: >
  Only a bound claim whose class allows it may ask for more, and none for less. Growing is left to an outside
  controller. Of several default classes a new claim gets one, unless it wants none.
steps:
  - apply:
      - {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: elastic, annotations: {storageclass.kubernetes.io/is-default-class: "true"}}, provisioner: disk.example.com, allowVolumeExpansion: true}
  - wait: 1s
  - apply:
      - {apiVersion: v1, kind: PersistentVolume, metadata: {name: fixed}, spec: {capacity: {storage: 2Gi}, accessModes: [ReadWriteOnce], hostPath: {path: /run/fixed}}}
      - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: fixed}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}, storageClassName: ""}}
      - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}}
  - expect: {object: {kind: PersistentVolumeClaim, metadata: {name: data}, spec: {storageClassName: elastic}}}
  - patch: &more {kind: PersistentVolumeClaim, metadata: {name: data}, spec: {resources: {requests: {storage: 3Gi}}}}
    refused: {code: 422, message: {$contains: spec is immutable after creation}}
  - apply: {apiVersion: v1, kind: PersistentVolume, metadata: {name: disk}, spec: {capacity: {storage: 2Gi}, accessModes: [ReadWriteOnce], csi: {driver: disk.example.com, volumeHandle: one}, storageClassName: elastic}}
  - expect: {object: {kind: PersistentVolumeClaim, status: {phase: Bound}}}
    count: 2
  - patch: {kind: PersistentVolumeClaim, metadata: {name: fixed}, spec: {resources: {requests: {storage: 3Gi}}}}
    refused: {code: 403, message: {$contains: only dynamically provisioned pvc can be resized}}
  - patch: {kind: PersistentVolumeClaim, metadata: {name: data}, spec: {resources: {requests: {storage: 1Gi}}}}
    refused: {code: 422, message: {$contains: field can not be less than status.capacity}}
  - patch: *more
  - expect: {event: {about: persistentvolumeclaim/data, type: Normal, reason: ExternalExpanding}}
  - expect: {object: {kind: PersistentVolumeClaim, metadata: {name: data}, status: {capacity: {storage: 2Gi}}}}
  - patch: {kind: PersistentVolume, metadata: {name: disk}, spec: {csi: {volumeHandle: two}}}
    refused: {code: 422, message: {$contains: spec.persistentvolumesource is immutable after creation}}
