apiVersion: fauxlet/v1
kind: Scenario
description: >
  On 1.36, CPUs that a claim takes are counted against the node beside ordinary requests, also by a scheduler that has
  restarted, and such a claim serves one pod.
cluster:
  kubernetes: "1.36"
  featureGates: {DRANodeAllocatableResources: true}
  nodes: [{name: n1, cpus: 8}]
drivers:
  - name: cpu.example.com
    devices:
      - name: numa-0
        allowMultipleAllocations: true
        capacity: {cores: {value: "8"}}
        nodeAllocatableResourceMappings: {cpu: {capacityKey: cores, allocationMultiplier: "2"}}
steps:
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: cpus}
        spec:
          devices:
            requests:
              - {name: a, exactly: {deviceClassName: cpu.example.com, capacity: {requests: {cores: "1"}}}}
              - {name: b, exactly: {deviceClassName: cpu.example.com, capacity: {requests: {cores: "2"}}}}
      - apiVersion: v1
        kind: Pod
        metadata: {name: pinned}
        spec: &with-claim
          resourceClaims: [{name: cpus, resourceClaimName: cpus}]
          containers: [{name: main, image: app, resources: {claims: [{name: cpus}]}}]
  - expect:
      object:
        kind: Pod
        status:
          phase: Running
          nodeAllocatableResourceClaimStatuses: [{resourceClaimName: cpus, containers: [main], resources: {cpu: "6"}}]
  - restart: scheduler
  - apply:
      - {apiVersion: v1, kind: Pod, metadata: {name: sharer}, spec: *with-claim}
      - apiVersion: v1
        kind: Pod
        metadata: {name: plain}
        spec: {containers: [{name: main, image: app, resources: {requests: {cpu: "3"}}}]}
  - expect: {event: {about: pod/sharer, message: {$contains: claim cpus is already used by another pod}}}
  - expect: {event: {about: pod/plain, message: {$contains: Insufficient cpu}}}
  - delete: pod/sharer
  - delete: pod/pinned
  - expect: {container: {pod: plain, state: running}}
  - name: the device has the cores, but the node has not the CPUs
    apply: {apiVersion: v1, kind: Pod, metadata: {name: late}, spec: *with-claim}
  - expect: {event: {about: pod/late, message: {$contains: Insufficient cpu}}}
  - delete: pod/plain
  - expect: {container: {pod: late, state: running}}
