apiVersion: fauxlet/v1
kind: Scenario
description: A pod whose publishing was refused needs no unpublishing. One whose reply was lost does.
csiDrivers:
  - {name: disk.example.com}
steps:
  - fault: {driver: disk.example.com, method: NodePublishVolume, error: refused}
  - apply: &pod
      apiVersion: v1
      kind: Pod
      metadata: {name: user}
      spec:
        volumes: [{name: data, csi: {driver: disk.example.com, readOnly: true, volumeAttributes: {size: 1Mi}}}]
        containers: [{name: main, image: app, volumeMounts: [{name: data, mountPath: /data}]}]
  - expect: {call: {method: NodePublishVolume, failed: true, readOnly: true, stagingPath: "", volumeContext: {size: 1Mi, csi.storage.k8s.io/ephemeral: "true"}}}
  - delete: pod/user
  - expect: &gone {object: {kind: Pod}}
    count: 0
  - expect: {call: {method: NodeUnpublishVolume}}
    count: 0
  - fault: {driver: disk.example.com, clear: true}
  - fault: {driver: disk.example.com, method: NodePublishVolume, omit: true}
  - apply: *pod
  - expect: {event: {reason: FailedMount, message: {$contains: code = Unavailable}}}
  - delete: pod/user
  - expect: *gone
    count: 0
  - expect: {call: {method: NodeUnpublishVolume, failed: false}}
    count: 1
