apiVersion: fauxlet/v1
kind: Scenario
description: >
  A freed device goes to the waiting pod of the highest priority, not the oldest, and nobody is preempted for a
  device. A restarted scheduler knows what is allocated, and leaves other schedulers' pods alone.
drivers:
  - {name: gpu.example.com, devices: 1}
steps:
  - apply:
      - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: urgent}, value: 1000}
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: holder}
        spec:
          devices:
            requests: [{name: gpu, exactly: {deviceClassName: gpu.example.com}}]
      - apiVersion: v1
        kind: Pod
        metadata: {name: holder}
        spec:
          resourceClaims: [{name: devices, resourceClaimName: holder}]
          containers: [{name: main, image: app, resources: {claims: [{name: devices}]}}]
  - expect: {container: {pod: holder, state: running}}
  - stop: scheduler
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: early}
        spec:
          devices:
            requests: [{name: gpu, exactly: {deviceClassName: gpu.example.com}}]
      - apiVersion: v1
        kind: Pod
        metadata: {name: early}
        spec:
          resourceClaims: [{name: devices, resourceClaimName: early}]
          containers: [{name: main, image: app, resources: {claims: [{name: devices}]}}]
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: urgent}
        spec:
          devices:
            requests: [{name: gpu, exactly: {deviceClassName: gpu.example.com}}]
      - apiVersion: v1
        kind: Pod
        metadata: {name: urgent}
        spec:
          priorityClassName: urgent
          resourceClaims: [{name: devices, resourceClaimName: urgent}]
          containers: [{name: main, image: app, resources: {claims: [{name: devices}]}}]
      - apiVersion: v1
        kind: Pod
        metadata: {name: foreign}
        spec:
          schedulerName: outside
          containers: [{name: main, image: app}]
  - expect: {object: {kind: Pod, metadata: {name: early}, status: {conditions: []}}}
    for: 1s
  - start: scheduler
  - expect:
      object:
        kind: Pod
        metadata: {name: early}
        status: {conditions: [{reason: Unschedulable, message: {$contains: "cannot allocate all claims"}}]}
  - expect:
      object:
        kind: Pod
        metadata: {name: urgent}
        status:
          conditions:
            - reason: Unschedulable
              message: >-
                0/1 nodes are available: 1 cannot allocate all claims. still not schedulable, preemption: 0/1 nodes
                are available: 1 Preemption is not helpful for scheduling.
  - expect: {object: {kind: Pod, metadata: {name: holder, deletionTimestamp: null}}}
    for: 4s
  - delete: pod/holder
  - expect: {claim: {name: urgent, devices: [dev-0]}}
  - expect: {claim: {name: early, allocated: false}}
  - delete: pod/urgent
  - expect: {object: {kind: Pod, metadata: {name: early}, spec: {nodeName: n1}}}
  - expect: {object: {kind: Pod, metadata: {name: foreign}, spec: {nodeName: null}, status: {conditions: []}}}
