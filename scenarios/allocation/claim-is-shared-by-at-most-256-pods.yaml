apiVersion: fauxlet/v1
kind: Scenario
description: >
  A claim takes at most 256 pods. Those beyond wait, and take the place of one that leaves.
cluster: {nodes: [{name: n1, maxPods: 300}]}
drivers:
  - {name: gpu.example.com, devices: 1}
steps:
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: shared}
        spec:
          devices:
            requests: [{name: gpu, exactly: {deviceClassName: gpu.example.com}}]
      - apiVersion: v1
        kind: Pod
        metadata: {name: shared}
        spec:
          resourceClaims: [{name: devices, resourceClaimName: shared}]
          containers: [{name: main, image: app, resources: {claims: [{name: devices}]}}]
  - expect: {object: {kind: Pod, metadata: {name: shared}, spec: {nodeName: n1}}}
  - apply:
      - apiVersion: apps/v1
        kind: Deployment
        metadata: {name: workers}
        spec:
          replicas: 256
          selector: {matchLabels: {app: worker}}
          template:
            metadata: {labels: {app: worker}}
            spec:
              resourceClaims: [{name: gpu, resourceClaimName: shared}]
              containers: [{name: main, image: app, resources: {claims: [{name: gpu}]}}]
  - expect: {event: {reason: FailedScheduling, message: {$contains: resourceclaim in use}}}
  - expect: {claim: {name: shared, reservedFor: {$length: 256}}}
  - delete: pod/shared
  - expect: {container: {labels: {app: worker}, state: running}}
    count: 256
