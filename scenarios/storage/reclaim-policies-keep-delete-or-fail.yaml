apiVersion: fauxlet/v1
kind: Scenario
description: >
  A released volume is kept until its reservation is taken off, left to its CSI
  driver, or marked as failed.
steps:
  - apply:
      - {apiVersion: v1, kind: PersistentVolume, metadata: {name: kept}, spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], hostPath: {path: /run/kept}}}
      - {apiVersion: v1, kind: PersistentVolume, metadata: {name: stuck}, spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], hostPath: {path: /run/stuck}, persistentVolumeReclaimPolicy: Delete}}
      - {apiVersion: v1, kind: PersistentVolume, metadata: {name: outside}, spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], csi: {driver: disk.example.com, volumeHandle: one}, persistentVolumeReclaimPolicy: Delete}}
      - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: kept}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, volumeName: kept}}
      - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: stuck}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, volumeName: stuck}}
      - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: outside}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, volumeName: outside}}
  - expect: {object: {kind: PersistentVolumeClaim, status: {phase: Bound}}}
    count: 3
  - delete: pvc/kept
  - delete: pvc/stuck
  - delete: pvc/outside
  - expect: {object: {kind: PersistentVolume, metadata: {name: stuck}, status: {phase: Failed, message: {$contains: host_path deleter only supports}}}}
  - expect: {event: {about: persistentvolume/stuck, type: Warning, reason: VolumeFailedDelete}}
  - expect: {object: {kind: PersistentVolume, status: {phase: Released}}}
    count: 2
  - apply: {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: kept}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
  - expect: {object: {kind: PersistentVolumeClaim, status: {phase: Pending}}}
    for: 2s
  - patch: {kind: PersistentVolume, metadata: {name: kept}, spec: {claimRef: null}}
  - expect: {object: {kind: PersistentVolumeClaim, spec: {volumeName: kept}, status: {phase: Bound}}}
