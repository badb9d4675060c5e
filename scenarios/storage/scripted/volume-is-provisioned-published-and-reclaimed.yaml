apiVersion: fauxlet/v1
kind: Scenario
description: >
  A claim's volume is made, staged once for two pods, published for each, and taken apart in the opposite order.
cluster: {nodes: 2}
csiDrivers:
  - {name: disk.example.com, nodes: [n2], maxVolumes: 5}
steps:
  - expect: {object: {kind: CSINode, metadata: {name: n2}, spec: {drivers: [{name: disk.example.com, nodeID: n2, topologyKeys: [disk.example.com/node], allocatable: {count: 5}}]}}}
  - expect: {object: {kind: Node, metadata: {labels: {disk.example.com/node: n2}, annotations: {csi.volume.kubernetes.io/nodeid: '{"disk.example.com":"n2"}'}}}}
  - apply:
      - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, storageClassName: disk.example.com}}
      - {apiVersion: v1, kind: Pod, metadata: {name: first}, spec: {volumes: [{name: data, persistentVolumeClaim: {claimName: data}}], containers: [{name: main, image: app, volumeMounts: [{name: data, mountPath: /data}]}]}}
      - {apiVersion: v1, kind: Pod, metadata: {name: second}, spec: {volumes: [{name: data, persistentVolumeClaim: {claimName: data}}], containers: [{name: main, image: app, volumeMounts: [{name: data, mountPath: /data}]}]}}
  - expect: {container: {node: n2, state: running, mounts: {/data: {$matches: "kubernetes.io~csi/pvc-.*/mount$"}}}}
    count: 2
  - expect: {call: {method: NodeStageVolume, stagingPath: {$matches: "/disk.example.com/[0-9a-f]{64}/globalmount$"}}}
    count: 1
  - expect: {call: {method: NodePublishVolume, accessMode: SINGLE_NODE_WRITER, readOnly: false, volumeContext: {csi.storage.k8s.io/pod.name: second}}}
  - delete: pod/first
  - expect: {call: {method: NodeUnpublishVolume, failed: false}}
  - expect: {call: {method: NodeUnstageVolume}}
    count: 0
  - delete: pod/second
  - delete: pvc/data
  - expect: {call: {method: NodeUnstageVolume, failed: false}}
  - expect: {call: {method: DeleteVolume, failed: false}}
  - expect: {object: {kind: PersistentVolume}}
    count: 0
  - stop: driver/disk.example.com@n2
  - expect: {object: {kind: CSINode, metadata: {name: n2}, spec: {drivers: []}}}
