apiVersion: fauxlet/v1
kind: Scenario
name: bound-without-reservation-mended
description: >
  The scheduler reserves the claim before it binds, and depends on no controller.
drivers:
  - {name: gpu.example.com, devices: 1}
steps:
  - stop: controller-manager
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: gpu}
        spec: {devices: {requests: [{name: one, exactly: {deviceClassName: gpu.example.com}}]}}
      - apiVersion: v1
        kind: Pod
        metadata: {name: trainer}
        spec:
          schedulerName: outside
          resourceClaims: [{name: gpu, resourceClaimName: gpu}]
          containers: [{name: main, image: app, resources: {claims: [{name: gpu}]}}]
  - patch:
      kind: ResourceClaim
      metadata: {name: gpu}
      status:
        allocation: {devices: {results: [{request: one, driver: gpu.example.com, pool: n1, device: dev-0}]}}
        reservedFor: [{resource: pods, name: trainer, uid: "${{ pod/trainer .metadata.uid }}"}]
    subresource: status
  - apply: {apiVersion: v1, kind: Binding, metadata: {name: trainer}, target: {kind: Node, name: n1}}
  - expect: {container: {pod: trainer, state: running, cdiDevices: [gpu.example.com/device=dev-0]}}
