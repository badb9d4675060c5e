apiVersion: fauxlet/v1
kind: Scenario
description: >
  A pod of a node that does not exist is failed and removed, as is a terminating pod that was never scheduled or whose
  node is out of service. Conditions become taints, and lifting a taint in time calls an eviction off.
steps:
  - apply:
      - {apiVersion: v1, kind: Node, metadata: {name: broken}}
      - apiVersion: v1
        kind: Pod
        metadata: {name: lost, finalizers: [example.com/hold]}
        spec: {nodeName: nowhere, containers: [{name: main, image: app}]}
      - apiVersion: v1
        kind: Pod
        metadata: {name: unscheduled, finalizers: [example.com/hold]}
        spec: {nodeSelector: {nowhere: "true"}, containers: [{name: main, image: app}]}
      - {apiVersion: v1, kind: Pod, metadata: {name: stuck}, spec: {nodeName: broken, containers: [{name: main, image: app}]}}
      - apiVersion: v1
        kind: Pod
        metadata: {name: spared}
        spec:
          nodeName: n1
          tolerations: [{key: example.com/drain, operator: Exists, effect: NoExecute, tolerationSeconds: 20}]
          containers: [{name: main, image: app}]
  - delete: pod/unscheduled
  - patch:
      kind: Node
      metadata: {name: broken}
      status: {conditions: [{type: Ready, status: "False"}, {type: DiskPressure, status: "True"}]}
    subresource: status
  - expect:
      object:
        kind: Node
        metadata: {name: broken}
        spec:
          taints:
            - {key: node.kubernetes.io/not-ready, effect: NoSchedule}
            - {key: node.kubernetes.io/not-ready, effect: NoExecute, timeAdded: {$not: null}}
            - {key: node.kubernetes.io/disk-pressure, effect: NoSchedule, timeAdded: {$not: null}}
  - expect: {event: {about: node/broken, reason: RegisteredNode}}
  - patch: {kind: Node, metadata: {name: n1}, spec: {taints: [{key: example.com/drain, effect: NoExecute}]}}
  - wait: 2s
  - patch: {kind: Node, metadata: {name: n1}, spec: {taints: null}}
  - expect: {event: {about: pod/spared, reason: TaintManagerEviction, message: Cancelling deletion of Pod default/spared}}
  - patch:
      kind: Node
      metadata: {name: broken}
      spec: {taints: [{key: node.kubernetes.io/out-of-service, value: nodeshutdown, effect: NoExecute}]}
  - expect: {object: {kind: Pod, metadata: {name: stuck}}}
    count: 0
  - expect: {object: {kind: Pod, metadata: {name: unscheduled}, status: {phase: Failed}}}
  - expect:
      object:
        kind: Pod
        metadata: {name: lost, deletionGracePeriodSeconds: 0}
        status:
          phase: Failed
          conditions: [{type: DisruptionTarget, reason: DeletionByPodGC, message: "PodGC: node no longer exists"}]
  - expect: {object: {kind: Pod, metadata: {name: spared, deletionTimestamp: null}}}
