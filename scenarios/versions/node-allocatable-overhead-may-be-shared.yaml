apiVersion: fauxlet/v1
kind: Scenario
description: >
  On 1.37 a device may also cost its node an overhead. A claim with only that can be shared, one with a mapping cannot,
  and a pod's own requests must cover both.
cluster: {kubernetes: "1.37", featureGates: {DRANodeAllocatableResources: true}}
drivers:
  - name: gpu.example.com
    devices: [{name: gpu, nodeAllocatableResources: {memory: {overhead: {perPod: 1Gi, perContainer: 512Mi}}}}]
  - name: cpu.example.com
    devices:
      - {name: core-0, nodeAllocatableResources: &core {cpu: {mapping: {deviceMultiplier: "2"}}}}
      - {name: core-1, nodeAllocatableResources: *core}
steps:
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: gpu}
        spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu.example.com}}]}}
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: cores}
        spec: {devices: {requests: [{name: cores, exactly: {deviceClassName: cpu.example.com, count: 2}}]}}
      - apiVersion: v1
        kind: Pod
        metadata: {name: first}
        spec: &both
          resourceClaims: [{name: gpu, resourceClaimName: gpu}, {name: cores, resourceClaimName: cores}]
          containers: [{name: main, image: app, resources: {claims: [{name: gpu}, {name: cores}]}}]
  - expect:
      object:
        kind: Pod
        status:
          phase: Running
          nodeAllocatableResourceClaimStatuses:
            - {resourceClaimName: cores, mapping: [{name: cpu, quantity: "4"}]}
            - {resourceClaimName: gpu, overhead: [{name: memory, perPod: 1Gi, perContainer: 512Mi}]}
  - apply:
      - {apiVersion: v1, kind: Pod, metadata: {name: second}, spec: *both}
      - apiVersion: v1
        kind: Pod
        metadata: {name: viewer}
        spec: &viewer
          resourceClaims: [{name: gpu, resourceClaimName: gpu}]
          containers: [{name: main, image: app, resources: {claims: [{name: gpu}]}}]
      - apiVersion: v1
        kind: Pod
        metadata: {name: stingy}
        spec: {<<: *viewer, resources: {requests: {memory: 1Gi}}}
  - expect: {container: {pod: viewer, state: running}}
  - expect: {event: {about: pod/second, message: {$contains: cannot be shared across pods}}}
  - expect: {event: {about: pod/stingy, message: {$contains: pod level request for memory is insufficient}}}
