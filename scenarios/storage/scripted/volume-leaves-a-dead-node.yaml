apiVersion: fauxlet/v1
kind: Scenario
description: A volume is detached from a dead node six minutes after its pod has gone, and serves its successor.
cluster: {nodes: 2}
csiDrivers:
  - {name: disk.example.com, local: false, attach: true}
steps:
  - patch: {kind: Node, metadata: {name: n2}, spec: {unschedulable: true}}
  - apply:
      apiVersion: apps/v1
      kind: StatefulSet
      metadata: {name: db}
      spec:
        selector: {matchLabels: {app: db}}
        template:
          metadata: {labels: {app: db}}
          spec: {containers: [{name: main, image: app, volumeMounts: [{name: data, mountPath: /data}]}]}
        volumeClaimTemplates:
          - metadata: {name: data}
            spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, storageClassName: disk.example.com}
  - expect: {container: {pod: db-0, node: n1, state: running}}
  - patch: {kind: Node, metadata: {name: n2}, spec: {unschedulable: false}}
  - stop: node/n1
  - expect: {object: {kind: Node, metadata: {name: n1}, spec: {taints: {$contains: {key: node.kubernetes.io/unreachable}}}}}
  - delete: pod/db-0
    gracePeriod: 0
  - expect: {event: {about: pod/db-0, message: {$contains: Volume is already exclusively attached to one node}}}
  - expect: {container: {pod: db-0, node: n2, state: waiting}}
    for: 5m
  - expect: {container: {pod: db-0, node: n2, state: running}}
