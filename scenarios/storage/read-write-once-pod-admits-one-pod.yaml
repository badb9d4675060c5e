apiVersion: fauxlet/v1
kind: Scenario
description: A second pod waits for a ReadWriteOncePod claim, and one of a higher priority preempts its user.
steps:
  - apply:
      - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: high}, value: 1000}
      - {apiVersion: v1, kind: PersistentVolume, metadata: {name: disk}, spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOncePod], hostPath: {path: /run/disk}}}
      - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: {accessModes: [ReadWriteOncePod], resources: {requests: {storage: 1Gi}}, volumeName: disk}}
      - {apiVersion: v1, kind: Pod, metadata: {name: first}, spec: {volumes: [{name: data, persistentVolumeClaim: {claimName: data}}], containers: [{name: main, image: app, volumeMounts: [{name: data, mountPath: /data}]}]}}
  - expect: {container: {pod: first, state: running}}
  - apply: {apiVersion: v1, kind: Pod, metadata: {name: second}, spec: {volumes: [{name: data, persistentVolumeClaim: {claimName: data}}], containers: [{name: main, image: app, volumeMounts: [{name: data, mountPath: /data}]}]}}
  - expect: {event: {about: pod/second, message: {$contains: PersistentVolumeClaim with ReadWriteOncePod access mode already in-use by another pod}}}
  - apply: {apiVersion: v1, kind: Pod, metadata: {name: urgent}, spec: {priorityClassName: high, volumes: [{name: data, persistentVolumeClaim: {claimName: data}}], containers: [{name: main, image: app, volumeMounts: [{name: data, mountPath: /data}]}]}}
  - expect: {container: {pod: urgent, state: running}}
  - expect: {object: {kind: Pod, metadata: {name: first}}}
    count: 0
  - delete: pod/urgent
  - expect: {container: {pod: second, state: running}}
