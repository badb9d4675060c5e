apiVersion: fauxlet/v1
kind: Scenario
description: >
  A claim whose volume is removed by force is lost and takes no pod, until a volume of that name is back.
steps:
  - apply:
      - &disk {apiVersion: v1, kind: PersistentVolume, metadata: {name: disk}, spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], hostPath: {path: /run/disk}}}
      - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, volumeName: disk}}
  - expect: {object: {kind: PersistentVolumeClaim, status: {phase: Bound}}}
  - delete: pv/disk
  - patch: {kind: PersistentVolume, metadata: {name: disk, finalizers: null}}
  - expect: {object: {kind: PersistentVolumeClaim, status: {phase: Lost, capacity: null}}}
  - expect: {event: {about: persistentvolumeclaim/data, type: Warning, reason: ClaimLost}}
  - apply: {apiVersion: v1, kind: Pod, metadata: {name: user}, spec: {volumes: [{name: data, persistentVolumeClaim: {claimName: data}}], containers: [{name: main, image: app, volumeMounts: [{name: data, mountPath: /data}]}]}}
  - expect: {event: {about: pod/user, message: {$contains: persistentvolumeclaim "data" bound to non-existent persistentvolume "disk"}}}
  - apply: *disk
  - expect: {container: {pod: user, state: running}}
