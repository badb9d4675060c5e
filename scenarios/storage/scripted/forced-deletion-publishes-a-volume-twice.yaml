apiVersion: fauxlet/v1
kind: Scenario
description: >
  Without attachment nothing keeps a ReadWriteOnce volume on one node: a pod that is deleted by force still has it
  while its successor starts elsewhere.
violates: [one-node-per-volume]
cluster: {nodes: 2}
csiDrivers:
  - {name: disk.example.com, local: false}
steps:
  - apply:
      - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, storageClassName: disk.example.com}}
      - {apiVersion: v1, kind: Pod, metadata: {name: old}, spec: {nodeSelector: {kubernetes.io/hostname: n1}, volumes: [{name: data, persistentVolumeClaim: {claimName: data}}], containers: [{name: main, image: app, volumeMounts: [{name: data, mountPath: /data}]}]}}
  - expect: {container: {pod: old, state: running}}
  - stop: kubelet/n1
  - delete: pod/old
    gracePeriod: 0
  - apply: {apiVersion: v1, kind: Pod, metadata: {name: new}, spec: {nodeSelector: {kubernetes.io/hostname: n2}, volumes: [{name: data, persistentVolumeClaim: {claimName: data}}], containers: [{name: main, image: app, volumeMounts: [{name: data, mountPath: /data}]}]}}
  - expect: {container: {pod: new, state: running}}
