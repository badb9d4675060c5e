apiVersion: fauxlet/v1
kind: Scenario
description: >
  Each failed call is told in an Event and tried again. A pod is not gone until its volume is unpublished.
csiDrivers:
  - {name: disk.example.com, attach: true}
steps:
  - fault: {driver: disk.example.com, method: CreateVolume, error: quota, times: 1}
  - fault: {driver: disk.example.com, method: ControllerPublishVolume, error: no slot, times: 1}
  - fault: {driver: disk.example.com, method: NodeStageVolume, error: bad superblock, times: 2}
  - fault: {driver: disk.example.com, method: NodePublishVolume, error: no route, times: 1}
  - fault: {driver: disk.example.com, method: NodeUnpublishVolume, error: target is busy}
  - apply:
      - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, storageClassName: disk.example.com}}
      - {apiVersion: v1, kind: Pod, metadata: {name: user}, spec: {volumes: [{name: data, persistentVolumeClaim: {claimName: data}}], containers: [{name: main, image: app, volumeMounts: [{name: data, mountPath: /data}]}]}}
  - expect: {container: {pod: user, state: running}}
  - expect: {event: {about: persistentvolumeclaim/data, reason: ProvisioningFailed, message: {$contains: quota}}}
  - expect: {event: {about: pod/user, reason: FailedAttachVolume, message: {$contains: no slot}}}
  - expect: {event: {reason: FailedMount, message: {$matches: "^MountVolume.MountDevice failed for volume .* : rpc error: code = Unknown desc = bad superblock$"}}}
  - expect: {event: {reason: FailedMount, message: {$matches: "^MountVolume.SetUp failed for volume .* desc = no route$"}}}
  - expect: {call: {method: NodePublishVolume, failed: false, publishContext: {attachment: {$contains: csi-}}}}
  - delete: pod/user
  - expect: {object: {kind: Pod}}
    for: 5m
  - fault: {driver: disk.example.com, clear: true}
  - expect: {object: {kind: Pod}}
    count: 0
  - expect: {object: {kind: VolumeAttachment}}
    count: 0
