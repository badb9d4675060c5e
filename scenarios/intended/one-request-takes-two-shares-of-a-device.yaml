apiVersion: fauxlet/v1
kind: Scenario
description: >
  A request for two devices may get two shares of one. The scheduler of Kubernetes 1.34 crashes if the slice has
  fewer devices than the request counts.
cluster: {featureGates: {DRAConsumableCapacity: true}}
drivers:
  - {name: gpu.example.com, devices: [{name: shared, allowMultipleAllocations: true}]}
steps:
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: twice}
        spec:
          devices:
            requests: [{name: gpus, exactly: {deviceClassName: gpu.example.com, count: 2}}]
      - apiVersion: v1
        kind: Pod
        metadata: {name: twice}
        spec:
          resourceClaims: [{name: devices, resourceClaimName: twice}]
          containers: [{name: main, image: app, resources: {claims: [{name: devices}]}}]
  - expect:
      object:
        kind: ResourceClaim
        metadata: {name: twice}
        status:
          allocation:
            devices: {results: [{device: shared, shareID: {$not: null}}, {device: shared, shareID: {$not: null}}]}
