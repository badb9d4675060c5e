apiVersion: fauxlet/v1
kind: Scenario
description: >
  A pod that does not fit evicts as few pods of the lowest priority as will do. A pod
  that has waited longer does not get the room, and one that evictions cannot help evicts nobody.
devicePlugins:
  - {resource: example.com/fpga, devices: 3}
steps:
  - apply:
      - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: low}, value: 10}
      - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: medium}, value: 20}
      - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: high}, value: 30}
      - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: top}, value: 40}
  - wait: 1s
  - apply:
      - apiVersion: v1
        kind: Pod
        metadata: {name: low, finalizers: [example.com/hold]}
        spec:
          priorityClassName: low
          containers: [{name: main, image: app, resources: {limits: {example.com/fpga: 1}}}]
      - apiVersion: v1
        kind: Pod
        metadata: {name: medium}
        spec:
          priorityClassName: medium
          containers: [{name: main, image: app, resources: {limits: {example.com/fpga: 1}}}]
      - apiVersion: v1
        kind: Pod
        metadata: {name: top}
        spec:
          priorityClassName: top
          containers: [{name: main, image: app, resources: {limits: {example.com/fpga: 1}}}]
  - expect: {container: {state: running}}
    count: 3
  - apply:
      - apiVersion: v1
        kind: Pod
        metadata: {name: patient}
        spec:
          priorityClassName: low
          containers: [{name: main, image: app, resources: {limits: {example.com/fpga: 1}}}]
      - apiVersion: v1
        kind: Pod
        metadata: {name: hopeless}
        spec:
          priorityClassName: high
          containers: [{name: main, image: app, resources: {limits: {example.com/fpga: 3}}}]
  - expect:
      object:
        kind: Pod
        metadata: {name: patient}
        status: {conditions: [{reason: Unschedulable, message: {$contains: "1 No preemption victims found for incoming pod"}}]}
  - expect:
      object:
        kind: Pod
        metadata: {name: hopeless}
        status: {conditions: [{reason: Unschedulable, message: {$contains: "preemption: 0/1 nodes are available: 1 Insufficient example.com/fpga."}}]}
  - apply:
      - apiVersion: v1
        kind: Pod
        metadata: {name: high}
        spec:
          priorityClassName: high
          containers: [{name: main, image: app, resources: {limits: {example.com/fpga: 1}}}]
  - expect:
      object:
        kind: Pod
        metadata: {name: low, deletionTimestamp: {$not: null}}
        status:
          conditions:
            $contains:
              type: DisruptionTarget
              status: "True"
              reason: PreemptionByScheduler
              message: "default-scheduler: preempting to accommodate a higher priority pod"
  - expect: {event: {about: pod/low, type: Normal, reason: Preempted, message: {$matches: "^Preempted by pod .* on node n1$"}}}
  - expect: {event: {about: pod/high, reason: FailedScheduling, message: "0/1 nodes are available: 1 Insufficient example.com/fpga."}}
  - expect: {object: {kind: Pod, metadata: {name: high}, spec: {nodeName: n1}}}
  - expect: {object: {kind: Pod, metadata: {name: medium, deletionTimestamp: null}}}
  - expect: {object: {kind: Pod, metadata: {name: patient}, spec: {nodeName: null}}}
