apiVersion: fauxlet/v1
kind: Scenario
description: >
  A claim of the operator's StorageClass gets a logical volume on the one node whose group has room, and its pod runs
  there. The next waits until that volume is deleted.
cluster:
  nodes:
    - {name: small, disks: [{name: sdb, size: 10Gi}]}
    - {name: large, disks: [{name: sdb, size: 100Gi}]}
steps:
  - install: lvm-operator
  - apply: manifests/one-class.yaml
  - expect: {object: {kind: LVMCluster, status: {ready: true}}}
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: first}
      spec: &spec
        volumes:
          - name: data
            ephemeral:
              volumeClaimTemplate:
                spec: {storageClassName: topolvm-vg1, accessModes: [ReadWriteOnce], resources: {requests: {storage: 60Gi}}}
        containers: [{name: main, image: app, volumeMounts: [{name: data, mountPath: /data}]}]
  - expect: {container: {pod: first, node: large, state: running}}
  - expect: {call: {driver: topolvm.cybozu.com, node: large, method: NodePublishVolume, fsType: xfs, failed: false}}
  - expect: {object: {kind: CSIStorageCapacity, metadata: {name: topolvm-vg1-large}, capacity: 40956Mi}}
  - apply: {apiVersion: v1, kind: Pod, metadata: {name: second}, spec: *spec}
  - expect: {event: {about: pod/second, message: {$contains: 2 node(s) did not have enough free storage}}}
  - delete: pod/first
  - expect: {container: {pod: second, node: large, state: running}}
  - expect: {object: {kind: PersistentVolume}}
    count: 1
