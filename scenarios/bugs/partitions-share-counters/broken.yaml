apiVersion: fauxlet/v1
kind: Scenario
name: partitions-share-counters-broken
description: >
  Two partitions of one GPU meet the constraint, but together take more of its memory than it has.
cluster:
  featureGates: {DRAPartitionableDevices: true}
drivers:
  - {name: gpu.example.com}
steps:
  - apply:
      - {apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: partition}, spec: {}}
      - apiVersion: resource.k8s.io/v1
        kind: ResourceSlice
        metadata: {name: partitions}
        spec:
          driver: gpu.example.com
          nodeName: n1
          pool: {name: n1, generation: 1, resourceSliceCount: 1}
          sharedCounters: [{name: gpu-0, counters: {memory: {value: 8Gi}}}]
          devices:
            - name: large
              attributes: {parent: {string: gpu-0}}
              consumesCounters: [{counterSet: gpu-0, counters: {memory: {value: 6Gi}}}]
            - name: half
              attributes: {parent: {string: gpu-0}}
              consumesCounters: [{counterSet: gpu-0, counters: {memory: {value: 4Gi}}}]
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: gpu}
        spec:
          devices:
            requests: [{name: parts, exactly: {deviceClassName: partition, count: 2}}]
            constraints: [{matchAttribute: gpu.example.com/parent}]
      - apiVersion: v1
        kind: Pod
        metadata: {name: trainer}
        spec:
          resourceClaims: [{name: gpu, resourceClaimName: gpu}]
          containers: [{name: main, image: app, resources: {claims: [{name: gpu}]}}]
  - expect: {event: {about: pod/trainer, reason: FailedScheduling}}
