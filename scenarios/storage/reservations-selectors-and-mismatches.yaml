apiVersion: fauxlet/v1
kind: Scenario
description: >
  A reservation outranks size and class, a selector narrows the choice, fewer access modes are preferred to a smaller
  size, and a claim that names an unfit or taken volume is told why it waits.
steps:
  - apply:
      - {apiVersion: v1, kind: PersistentVolume, metadata: {name: plain}, spec: {capacity: {storage: 5Gi}, accessModes: [ReadWriteOnce], hostPath: {path: /run/plain}}}
      - {apiVersion: v1, kind: PersistentVolume, metadata: {name: versatile}, spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce, ReadWriteMany], hostPath: {path: /run/versatile}}}
      - {apiVersion: v1, kind: PersistentVolume, metadata: {name: gold, labels: {tier: gold}}, spec: {capacity: {storage: 7Gi}, accessModes: [ReadWriteOnce], hostPath: {path: /run/gold}}}
      - {apiVersion: v1, kind: PersistentVolume, metadata: {name: promised}, spec: {capacity: {storage: 9Gi}, accessModes: [ReadWriteOnce], hostPath: {path: /run/promised}, storageClassName: other, claimRef: {namespace: default, name: heir}}}
  - expect: {object: {kind: PersistentVolume, status: {phase: Available}}}
    count: 4
  - apply:
      - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: heir}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
      - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: picky}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, selector: {matchLabels: {tier: gold}}}}
      - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: any}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
  - expect: {object: {kind: PersistentVolumeClaim, metadata: {name: heir}, spec: {volumeName: promised}}}
  - expect: {object: {kind: PersistentVolumeClaim, metadata: {name: picky}, spec: {volumeName: gold}}}
  - expect: {object: {kind: PersistentVolumeClaim, metadata: {name: any}, spec: {volumeName: plain}}}
  - apply:
      - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: big}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 3Gi}}, volumeName: versatile}}
      - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: late}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, volumeName: plain}}
      - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: classy}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, storageClassName: absent}}
  - expect: {event: {about: persistentvolumeclaim/big, reason: VolumeMismatch, message: 'Cannot bind to requested volume "versatile": requested PV is too small'}}
  - expect: {event: {about: persistentvolumeclaim/late, reason: FailedBinding, message: volume "plain" already bound to a different claim.}}
  - expect: {event: {about: persistentvolumeclaim/classy, reason: ProvisioningFailed, message: storageclass.storage.k8s.io "absent" not found}}
