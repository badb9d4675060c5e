apiVersion: fauxlet/v1
kind: Scenario
description: >
  The claims that a pod lists after one that is already prepared are prepared and held like any other. Kubernetes
  1.34.3 stops at the prepared one.
drivers:
  - {name: gpu.example.com, devices: 3, cdiDevices: ["{driver}/claim={claim}"]}
steps:
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: common}
        spec: &one-gpu {devices: {requests: [{name: one, exactly: {deviceClassName: gpu.example.com}}]}}
      - {apiVersion: resource.k8s.io/v1, kind: ResourceClaim, metadata: {name: extra}, spec: *one-gpu}
      - {apiVersion: resource.k8s.io/v1, kind: ResourceClaim, metadata: {name: own}, spec: *one-gpu}
      - apiVersion: v1
        kind: Pod
        metadata: {name: founder}
        spec:
          resourceClaims: [{name: a, resourceClaimName: common}, {name: b, resourceClaimName: extra}]
          containers: [{name: main, image: app, resources: {claims: [{name: a}, {name: b}]}}]
  - expect: {container: {pod: founder, state: running}}
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: sharer}
      spec:
        resourceClaims:
          - {name: a, resourceClaimName: common}
          - {name: b, resourceClaimName: extra}
          - {name: c, resourceClaimName: own}
        containers: [{name: main, image: app, resources: {claims: [{name: b}, {name: c}]}}]
  - expect: {container: {pod: sharer, state: running, cdiDevices: [gpu.example.com/claim=extra, gpu.example.com/claim=own]}}
  - expect: {call: {method: NodePrepareResources, claims: [own]}}
    count: 1
  - delete: pod/founder
  - expect: {object: {kind: Pod, metadata: {name: founder}}}
    count: 0
  - expect: {call: {method: NodeUnprepareResources}}
    count: 0
  - delete: pod/sharer
  - expect: {call: {method: NodeUnprepareResources, claims: [common, extra, own]}}
    count: 1
