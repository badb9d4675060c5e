apiVersion: fauxlet/v1
kind: Scenario
description: >
  A node takes only as many volumes of a driver as its CSINode says, and a volume's zone label confines its pod.
cluster:
  nodes: [{name: n1, labels: {topology.kubernetes.io/zone: a}}]
steps:
  - expect: {object: {kind: CSINode}}
  - patch: {kind: CSINode, metadata: {name: n1}, spec: {drivers: [{name: disk.example.com, nodeID: n1, allocatable: {count: 1}}]}}
  - apply:
      - {apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: {name: disk.example.com}, spec: {attachRequired: false}}
      - {apiVersion: v1, kind: PersistentVolume, metadata: {name: one}, spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], csi: {driver: disk.example.com, volumeHandle: one}}}
      - {apiVersion: v1, kind: PersistentVolume, metadata: {name: two}, spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], csi: {driver: disk.example.com, volumeHandle: two}}}
      - {apiVersion: v1, kind: PersistentVolume, metadata: {name: far, labels: {topology.kubernetes.io/zone: b__c}}, spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], hostPath: {path: /run/far}}}
      - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: one}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, volumeName: one}}
      - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: two}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, volumeName: two}}
      - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: far}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, volumeName: far}}
      - {apiVersion: v1, kind: Pod, metadata: {name: first}, spec: {volumes: [{name: data, persistentVolumeClaim: {claimName: one}}], containers: [{name: main, image: app, volumeMounts: [{name: data, mountPath: /data}]}]}}
  - expect: {container: {pod: first, node: n1}}
  - apply:
      - {apiVersion: v1, kind: Pod, metadata: {name: sharer}, spec: {volumes: [{name: data, persistentVolumeClaim: {claimName: one}}], containers: [{name: main, image: app, volumeMounts: [{name: data, mountPath: /data}]}]}}
      - {apiVersion: v1, kind: Pod, metadata: {name: second}, spec: {volumes: [{name: data, persistentVolumeClaim: {claimName: two}}], containers: [{name: main, image: app, volumeMounts: [{name: data, mountPath: /data}]}]}}
      - {apiVersion: v1, kind: Pod, metadata: {name: far}, spec: {volumes: [{name: data, persistentVolumeClaim: {claimName: far}}], containers: [{name: main, image: app, volumeMounts: [{name: data, mountPath: /data}]}]}}
  - expect: {container: {pod: sharer, node: n1}}
  - expect: {event: {about: pod/second, message: {$contains: 1 node(s) exceed max volume count}}}
  - expect: {event: {about: pod/far, message: {$contains: 1 node(s) had no available volume zone}}}
  - delete: pod/first
  - delete: pod/sharer
  - expect: {container: {pod: second, node: n1}}
  - patch: {kind: Node, metadata: {name: n1, labels: {topology.kubernetes.io/zone: c}}}
  - expect: {container: {pod: far, state: running}}
