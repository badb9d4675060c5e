apiVersion: fauxlet/v1
kind: Scenario
name: wrong-request-name-mended
description: >
  The mapping names the claim's own request.
cluster:
  featureGates: {DRAExtendedResource: true}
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
        metadata: {name: trainer}
        spec:
          schedulerName: outside
          containers: [{name: main, image: app, resources: {limits: {example.com/gpu: 1}}}]
  - patch:
      kind: ResourceClaim
      metadata: {name: gpu}
      status:
        allocation: {devices: {results: [{request: one, driver: gpu.example.com, pool: n1, device: dev-0}]}}
        reservedFor: [{resource: pods, name: trainer, uid: "${{ pod/trainer .metadata.uid }}"}]
    subresource: status
  - patch:
      kind: Pod
      metadata: {name: trainer}
      status:
        extendedResourceClaimStatus:
          resourceClaimName: gpu
          requestMappings: [{containerName: main, resourceName: example.com/gpu, requestName: one}]
    subresource: status
  - apply: {apiVersion: v1, kind: Binding, metadata: {name: trainer}, target: {kind: Node, name: n1}}
  - expect: {container: {pod: trainer, state: running, cdiDevices: [gpu.example.com/device=dev-0]}}
