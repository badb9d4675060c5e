apiVersion: fauxlet/v1
kind: Scenario
description: >
  When every node falls silent, none is tainted for eviction. Once one is back, the other's pods have five minutes.
cluster: {nodes: 2}
steps:
  - apply: {apiVersion: v1, kind: Pod, metadata: {name: patient}, spec: {nodeName: n2, containers: [{name: main, image: app}]}}
  - expect: {container: {pod: patient, state: running}}
  - stop: kubelet/n1
  - stop: kubelet/n2
  - expect: {object: {kind: Node, spec: {taints: []}}}
    count: 2
    for: 45s
  - expect: {object: {kind: Node, spec: {taints: [{key: node.kubernetes.io/unreachable, effect: NoSchedule}]}}}
    count: 2
    for: 1h
  - start: kubelet/n1
  - expect: {object: {kind: Node, metadata: {name: n2}, spec: {taints: {$contains: {effect: NoExecute}}}}}
  - expect: {object: {kind: Pod, metadata: {name: patient, deletionTimestamp: null}}}
    for: 4m59s
  - expect: {object: {kind: Pod, metadata: {name: patient, deletionTimestamp: {$not: null}}}}
    within: 2s
  - delete: node/n2
  - expect: {object: {kind: Pod}}
    count: 0
