apiVersion: fauxlet/v1
kind: Scenario
description: >
  A change by hand to what the operator made is undone at once, and what is deleted comes back. A rollout restart is
  left alone.
cluster:
  nodes: [{name: n1, disks: [{name: sdb}]}]
steps:
  - install: lvm-operator
  - apply: manifests/one-class.yaml
  - expect: {object: {kind: LVMCluster, status: {ready: true}}}
  - patch:
      kind: DaemonSet
      metadata: {name: topolvm-node, namespace: lvm-operator-system, labels: {app: other}}
      spec:
        template:
          metadata: {annotations: {kubectl.kubernetes.io/restartedAt: "2026-01-01T00:00:00Z"}}
          spec:
            hostPID: false
            nodeSelector: {disks: none}
            containers: [{name: lvmd, image: something-else}]
    type: strategic
  - expect:
      object:
        kind: DaemonSet
        metadata: {name: topolvm-node, generation: 3, labels: {app: topolvm-node}}
        spec:
          template:
            metadata: {annotations: {$length: 1}}
            spec:
              hostPID: true
              nodeSelector: null
              containers: {$contains: {name: lvmd, image: "quay.io/topolvm/topolvm:0.10.3"}}
    for: 1m
  - delete: daemonset/lvm-operator-system/topolvm-node
  - expect: {object: {kind: DaemonSet, metadata: {name: topolvm-node, generation: 1}}}
  - delete: storageclass/topolvm-vg1
  - expect: {object: {kind: StorageClass, metadata: {name: topolvm-vg1}}}
  - patch:
      kind: LVMVolumeGroup
      metadata: {name: vg1, namespace: lvm-operator-system}
      spec:
        nodeSelector: {nodeSelectorTerms: [{matchExpressions: [{key: disks, operator: In, values: [none]}]}]}
  - expect: {object: {kind: LVMVolumeGroup, spec: {nodeSelector: null}}}
  - expect: {object: {kind: LVMCluster, status: {ready: true}}}
