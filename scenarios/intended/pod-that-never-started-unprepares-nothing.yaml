apiVersion: fauxlet/v1
kind: Scenario
description: >
  Deleting a pod that never got to share a claim leaves the claim prepared for the pod that has it. Kubernetes
  1.34.3 tries to unprepare it under that running pod, and keeps the deleted one until it has.
drivers:
  - {name: gpu.example.com, devices: 1}
steps:
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: gpu}
        spec: {devices: {requests: [{name: one, exactly: {deviceClassName: gpu.example.com}}]}}
      - apiVersion: v1
        kind: Pod
        metadata: {name: first}
        spec: &uses-gpu
          resourceClaims: [{name: gpu, resourceClaimName: gpu}]
          containers: [{name: main, image: app, resources: {claims: [{name: gpu}]}}]
  - expect: {container: {pod: first, state: running}}
  - stop: driver/gpu.example.com
  - wait: 3s
  - apply: {apiVersion: v1, kind: Pod, metadata: {name: second}, spec: *uses-gpu}
  - expect: {event: {about: pod/second, message: {$contains: DRA driver gpu.example.com is not registered}}}
  - delete: pod/second
  - expect: {object: {kind: Pod, metadata: {name: second}}}
    count: 0
    within: 30s
  - start: driver/gpu.example.com
  - expect: {call: {method: NodeUnprepareResources}}
    count: 0
    for: 2m
