apiVersion: fauxlet/v1
kind: Scenario
description: >
  Pods that are placed at once may ask too much of one node. The provisioner sends them back, and the last waits until
  a volume is deleted.
cluster: {nodes: 2}
csiDrivers:
  - {name: disk.example.com, capacity: 2Gi}
steps:
  - apply:
      apiVersion: apps/v1
      kind: StatefulSet
      metadata: {name: db}
      spec:
        replicas: 4
        podManagementPolicy: Parallel
        persistentVolumeClaimRetentionPolicy: {whenScaled: Delete}
        selector: {matchLabels: {app: db}}
        template:
          metadata: {labels: {app: db}}
          spec: {affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 100, preference: {matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [n1]}]}}]}}, containers: [{name: main, image: app, volumeMounts: [{name: data, mountPath: /data}]}]}
        volumeClaimTemplates:
          - metadata: {name: data}
            spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, storageClassName: disk.example.com}
  - expect: {container: {node: n1, state: running}}
    count: 2
  - expect: {container: {node: n2, state: running}}
    count: 2
  - apply:
      - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: more}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, storageClassName: disk.example.com}}
      - {apiVersion: v1, kind: Pod, metadata: {name: more}, spec: {volumes: [{name: data, persistentVolumeClaim: {claimName: more}}], containers: [{name: main, image: app, volumeMounts: [{name: data, mountPath: /data}]}]}}
  - expect: {event: {about: pod/more, message: {$contains: 2 node(s) did not have enough free storage}}}
  - patch: {kind: StatefulSet, metadata: {name: db}, spec: {replicas: 3}}
  - expect: {container: {pod: more, state: running}}
