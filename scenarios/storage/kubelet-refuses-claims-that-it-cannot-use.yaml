apiVersion: fauxlet/v1
kind: Scenario
description: A pod that names its node passes no scheduler, so its kubelet says what is wrong with its claim.
steps:
  - apply:
      - {apiVersion: v1, kind: PersistentVolume, metadata: {name: raw}, spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], hostPath: {path: /run/raw}, volumeMode: Block}}
      - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: raw}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, volumeMode: Block, volumeName: raw}}
      - {apiVersion: v1, kind: PersistentVolume, metadata: {name: elsewhere}, spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], hostPath: {path: /run/elsewhere}, nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [n9]}]}]}}}}
      - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: elsewhere}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, volumeName: elsewhere}}
      - {apiVersion: v1, kind: PersistentVolume, metadata: {name: typed}, spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], hostPath: {path: /run/absent, type: Directory}}}
      - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: typed}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, volumeName: typed}}
  - expect: {object: {kind: PersistentVolumeClaim, status: {phase: Bound}}}
    count: 3
  - apply:
      - {apiVersion: v1, kind: Pod, metadata: {name: raw}, spec: {nodeName: n1, volumes: [{name: data, persistentVolumeClaim: {claimName: raw}}], containers: [{name: main, image: app, volumeMounts: [{name: data, mountPath: /data}]}]}}
      - {apiVersion: v1, kind: Pod, metadata: {name: elsewhere}, spec: {nodeName: n1, volumes: [{name: data, persistentVolumeClaim: {claimName: elsewhere}}], containers: [{name: main, image: app, volumeMounts: [{name: data, mountPath: /data}]}]}}
      - {apiVersion: v1, kind: Pod, metadata: {name: typed}, spec: {nodeName: n1, volumes: [{name: data, persistentVolumeClaim: {claimName: typed}}], containers: [{name: main, image: app, volumeMounts: [{name: data, mountPath: /data}]}]}}
      - {apiVersion: v1, kind: Pod, metadata: {name: early}, spec: {nodeName: n1, volumes: [{name: data, persistentVolumeClaim: {claimName: later}}], containers: [{name: main, image: app, volumeMounts: [{name: data, mountPath: /data}]}]}}
  - expect: {event: {about: pod/raw, reason: FailedMount, message: {$contains: "volume data has volumeMode Block, but is specified in volumeMounts"}}}
  - expect: {event: {about: pod/elsewhere, reason: FailedMount, message: 'MountVolume.NodeAffinity check failed for volume "elsewhere" : no matching NodeSelectorTerms'}}
  - expect: {event: {about: pod/typed, reason: FailedMount, message: 'MountVolume.SetUp failed for volume "typed" : hostPath type check failed: /run/absent is not a directory'}}
  - expect: {event: {about: pod/early, reason: FailedMount, message: {$contains: 'error processing PVC default/later: failed to fetch PVC from API server: persistentvolumeclaims "later" not found'}}}
  - apply: {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: later}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, volumeName: later}}
  - expect: {event: {about: pod/early, reason: FailedMount, message: {$contains: PVC is not bound}}}
  - apply: {apiVersion: v1, kind: PersistentVolume, metadata: {name: later}, spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], hostPath: {path: /run/later}}}
  - expect: {container: {pod: early, state: running}}
