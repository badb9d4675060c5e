apiVersion: fauxlet/v1
kind: Scenario
description: >
  A claim that a pod lists twice is sent to its driver once. Kubernetes 1.34.3 sends it twice, takes the reply for
  incomplete and never starts the pod.
drivers:
  - {name: gpu.example.com, devices: 1}
steps:
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: echo}
        spec: {devices: {requests: [{name: one, exactly: {deviceClassName: gpu.example.com}}]}}
      - apiVersion: v1
        kind: Pod
        metadata: {name: stutterer}
        spec:
          schedulerName: outside
          resourceClaims: [{name: a, resourceClaimName: echo}, {name: b, resourceClaimName: echo}]
          containers: [{name: main, image: app, resources: {claims: [{name: a}, {name: b}]}}]
  - patch:
      kind: ResourceClaim
      metadata: {name: echo}
      status:
        allocation: {devices: {results: [{request: one, driver: gpu.example.com, pool: n1, device: dev-0}]}}
        reservedFor: [{resource: pods, name: stutterer, uid: "${{ pod/stutterer .metadata.uid }}"}]
    subresource: status
  - apply: {apiVersion: v1, kind: Binding, metadata: {name: stutterer}, target: {kind: Node, name: n1}}
  - expect: {container: {pod: stutterer, state: running, cdiDevices: [gpu.example.com/device=dev-0]}}
  - expect: {call: {method: NodePrepareResources, claims: [echo]}}
    count: 1
  - delete: pod/stutterer
  - expect: {call: {method: NodeUnprepareResources, claims: [echo]}}
    count: 1
