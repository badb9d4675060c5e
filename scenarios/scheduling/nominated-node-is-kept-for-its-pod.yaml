apiVersion: fauxlet/v1
kind: Scenario
description: >
  While its victim terminates, a pod is promised the node: the room that is already free there goes to nobody else,
  and no second victim is evicted, even after a restart of the scheduler.
steps:
  - apply:
      - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: high}, value: 10}
      - apiVersion: v1
        kind: Pod
        metadata: {name: one}
        spec:
          containers: [{name: main, image: app, resources: {requests: {cpu: 3}}}]
      - apiVersion: v1
        kind: Pod
        metadata: {name: two}
        spec:
          containers: [{name: main, image: app, resources: {requests: {cpu: 3}}}]
  - expect: {container: {state: running}}
    count: 2
  - name: so that the victim lingers
    stop: kubelet/n1
  - apply:
      - apiVersion: v1
        kind: Pod
        metadata: {name: urgent}
        spec:
          priorityClassName: high
          containers: [{name: main, image: app, resources: {requests: {cpu: 4}}}]
  - expect: {object: {kind: Pod, metadata: {name: urgent}, status: {nominatedNodeName: n1}}}
  - restart: scheduler
  - apply:
      - apiVersion: v1
        kind: Pod
        metadata: {name: small}
        spec:
          containers: [{name: main, image: app, resources: {requests: {cpu: 2}}}]
  - expect:
      object:
        kind: Pod
        metadata: {name: small}
        status: {conditions: [{reason: Unschedulable, message: {$contains: "Insufficient cpu"}}]}
  - expect:
      object:
        kind: Pod
        metadata: {name: urgent}
        status: {conditions: [{reason: Unschedulable, message: {$contains: "a terminating pod on the nominated node"}}]}
  - expect: {object: {kind: Pod, metadata: {deletionTimestamp: {$not: null}}}}
    count: 1
  - start: kubelet/n1
  - expect: {container: {pod: urgent, state: running}}
  - expect: {object: {kind: Pod, metadata: {name: small}, spec: {nodeName: null}}}
