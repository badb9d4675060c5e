apiVersion: fauxlet/v1
kind: Scenario
description: >
  A claim that waits for its first consumer is bound by the scheduler, to the smallest volume that the pod's node
  reaches. A pod for which none is left says so.
cluster: {nodes: 2}
steps:
  - apply:
      - {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: disks}, provisioner: kubernetes.io/no-provisioner, volumeBindingMode: WaitForFirstConsumer}
      - {apiVersion: v1, kind: PersistentVolume, metadata: {name: small-n1}, spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], hostPath: {path: /run/small-n1}, storageClassName: disks, nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [n1]}]}]}}}}
      - {apiVersion: v1, kind: PersistentVolume, metadata: {name: snug-n2}, spec: {capacity: {storage: 2Gi}, accessModes: [ReadWriteOnce], hostPath: {path: /run/snug-n2}, storageClassName: disks, nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [n2]}]}]}}}}
      - {apiVersion: v1, kind: PersistentVolume, metadata: {name: large-n2}, spec: {capacity: {storage: 9Gi}, accessModes: [ReadWriteOnce], hostPath: {path: /run/large-n2}, storageClassName: disks, nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [n2]}]}]}}}}
      - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: first}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, storageClassName: disks}}
      - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: greedy}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 20Gi}}, storageClassName: disks}}
  - expect: {event: {about: persistentvolumeclaim/first, reason: WaitForFirstConsumer}}
  - expect: {object: {kind: PersistentVolume, status: {phase: Available}}}
    count: 3
  - apply: {apiVersion: v1, kind: Pod, metadata: {name: first}, spec: {nodeSelector: {kubernetes.io/hostname: n2}, volumes: [{name: data, persistentVolumeClaim: {claimName: first}}], containers: [{name: main, image: app, volumeMounts: [{name: data, mountPath: /data}]}]}}
  - expect: {container: {pod: first, state: running, mounts: {/data: /run/snug-n2}}}
  - expect: {object: {kind: PersistentVolume, metadata: {name: snug-n2, annotations: {pv.kubernetes.io/bound-by-controller: "yes"}}}}
  - apply: {apiVersion: v1, kind: Pod, metadata: {name: greedy}, spec: {volumes: [{name: data, persistentVolumeClaim: {claimName: greedy}}], containers: [{name: main, image: app, volumeMounts: [{name: data, mountPath: /data}]}]}}
  - expect: {event: {about: pod/greedy, message: {$contains: "0/2 nodes are available: 2 node(s) didn't find available persistent volumes to bind."}}}
  - expect: {event: {about: persistentvolumeclaim/greedy, reason: WaitForPodScheduled, message: waiting for pod greedy to be scheduled}}
  - apply: {apiVersion: v1, kind: Pod, metadata: {name: astray}, spec: {nodeSelector: {kubernetes.io/hostname: n1}, volumes: [{name: data, persistentVolumeClaim: {claimName: first}}], containers: [{name: main, image: app, volumeMounts: [{name: data, mountPath: /data}]}]}}
  - expect: {event: {about: pod/astray, message: {$contains: "1 node(s) didn't match PersistentVolume's node affinity"}}}
