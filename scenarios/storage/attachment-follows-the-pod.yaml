apiVersion: fauxlet/v1
kind: Scenario
description: >
  A CSI volume gets a VolumeAttachment for its pod's node, whose outcome the pod and the Node are told. A
  ReadWriteOnce volume is attached to a second node only after it has left the first.
cluster: {nodes: 2}
steps:
  - apply:
      - {apiVersion: v1, kind: PersistentVolume, metadata: {name: disk}, spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], csi: {driver: disk.example.com, volumeHandle: one}}}
      - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, volumeName: disk}}
      - {apiVersion: v1, kind: Pod, metadata: {name: first}, spec: {nodeSelector: {kubernetes.io/hostname: n1}, volumes: [{name: data, persistentVolumeClaim: {claimName: data}}], containers: [{name: main, image: app, volumeMounts: [{name: data, mountPath: /data}]}]}}
  - expect: {object: {kind: VolumeAttachment, spec: {attacher: disk.example.com, nodeName: n1, source: {persistentVolumeName: disk}}, status: {attached: false}}}
  - patch:
      kind: VolumeAttachment
      metadata: &name {name: csi-d7bc9b3dd16950169076458f1c6e142ae378d0d6d8f2f57660db020299e4b508}
      status: {attachError: {message: no such disk}}
    subresource: status
  - expect: {event: {about: pod/first, reason: FailedAttachVolume, message: 'AttachVolume.Attach failed for volume "disk" : no such disk'}}
  - patch: {kind: VolumeAttachment, metadata: *name, status: {attached: true, attachError: null}}
    subresource: status
  - expect: {event: {about: pod/first, reason: SuccessfulAttachVolume}}
  - expect:
      object:
        kind: Node
        metadata: {name: n1}
        status: {volumesAttached: [{name: kubernetes.io/csi/disk.example.com^one}], volumesInUse: [kubernetes.io/csi/disk.example.com^one]}
  - expect: {event: {about: pod/first, reason: FailedMount, message: {$matches: "^MountVolume.MountDevice failed .* not found in the list of registered CSI drivers$"}}}
  - apply: {apiVersion: v1, kind: Pod, metadata: {name: second}, spec: {nodeSelector: {kubernetes.io/hostname: n2}, volumes: [{name: data, persistentVolumeClaim: {claimName: data}}], containers: [{name: main, image: app, volumeMounts: [{name: data, mountPath: /data}]}]}}
  - expect: {event: {about: pod/second, reason: FailedAttachVolume, message: 'Multi-Attach error for volume "disk" Volume is already used by pod(s) first'}}
  - expect: {object: {kind: VolumeAttachment}}
    count: 1
  - delete: pod/first
  - expect: {object: {kind: VolumeAttachment, spec: {nodeName: n2}}}
  - expect: {object: {kind: VolumeAttachment}}
    count: 1
  - expect: {object: {kind: Node, metadata: {name: n1}, status: {volumesAttached: [], volumesInUse: []}}}
