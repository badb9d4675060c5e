apiVersion: fauxlet/v1
kind: Scenario
description: >
  A pod that arrives while its claim is being unprepared waits for that and has it prepared again. Kubernetes 1.34.3
  takes the claim for prepared and starts the pod on a device that the driver is releasing.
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
        metadata: {name: leaver}
        spec: &uses-gpu
          resourceClaims: [{name: gpu, resourceClaimName: gpu}]
          containers: [{name: main, image: app, resources: {claims: [{name: gpu}]}}]
  - expect: {container: {pod: leaver, state: running}}
  - fault: {driver: gpu.example.com, method: NodeUnprepareResources, delay: 20s, times: 1}
  - delete: pod/leaver
  - expect: {call: {method: NodeUnprepareResources}}
  - apply: {apiVersion: v1, kind: Pod, metadata: {name: heir}, spec: *uses-gpu}
  - expect: {container: {pod: heir, node: n1, created: false}}
    for: 15s
  - expect: {container: {pod: heir, state: running, cdiDevices: [gpu.example.com/device=dev-0]}}
  - expect: {call: {method: NodePrepareResources}}
    count: 2
