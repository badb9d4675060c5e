apiVersion: fauxlet/v1
kind: Scenario
description: >
  A claim that is mapped to a pod's extended resource is released when the pod goes. Kubernetes 1.34 keeps the
  reservation until the claim is next touched.
cluster: {featureGates: {DRAExtendedResource: true}}
drivers:
  - {name: gpu.example.com, devices: 1}
steps:
  - apply:
      - apiVersion: v1
        kind: Pod
        metadata: {name: mapped}
        spec: {schedulerName: outside, containers: [{name: main, image: app, resources: {limits: {example.com/gpu: 1}}}]}
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: gpu}
        spec: {devices: {requests: [{name: one, exactly: {deviceClassName: gpu.example.com}}]}}
  - patch:
      kind: ResourceClaim
      metadata: {name: gpu}
      status:
        allocation: {devices: {results: [{request: one, driver: gpu.example.com, pool: n1, device: dev-0}]}}
        reservedFor: [{resource: pods, name: mapped, uid: "${{ pod/mapped .metadata.uid }}"}]
    subresource: status
  - patch:
      kind: Pod
      metadata: {name: mapped}
      status:
        extendedResourceClaimStatus:
          resourceClaimName: gpu
          requestMappings: [{containerName: main, resourceName: example.com/gpu, requestName: one}]
    subresource: status
  - apply: {apiVersion: v1, kind: Binding, metadata: {name: mapped}, target: {kind: Node, name: n1}}
  - expect: {container: {pod: mapped, state: running, cdiDevices: [gpu.example.com/device=dev-0]}}
  - delete: pod/mapped
  - expect: {claim: {name: gpu, reservedFor: []}}
