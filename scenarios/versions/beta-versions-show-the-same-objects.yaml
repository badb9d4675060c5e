apiVersion: fauxlet/v1
kind: Scenario
description: >
  A slice and a claim that are written in resource.k8s.io/v1beta1, whose shapes differ from those of v1, are allocated
  like any other and can be read in every version that is served.
cluster:
  kubernetes: "1.36"
  runtimeConfig: {resource.k8s.io/v1beta1: true, resource.k8s.io/v1beta2: true}
drivers:
  - {name: gpu.example.com}
steps:
  - apply:
      - apiVersion: resource.k8s.io/v1beta2
        kind: DeviceClass
        metadata: {name: large}
        spec: {selectors: [{cel: {expression: "device.attributes['gpu.example.com'].large"}}]}
      - apiVersion: resource.k8s.io/v1beta1
        kind: ResourceSlice
        metadata: {name: gpus}
        spec:
          driver: gpu.example.com
          nodeName: n1
          pool: {name: n1, generation: 1, resourceSliceCount: 1}
          devices:
            - {name: small, basic: {attributes: {large: {bool: false}}}}
            - {name: big, basic: {attributes: {large: {bool: true}}}}
      - apiVersion: resource.k8s.io/v1beta1
        kind: ResourceClaimTemplate
        metadata: {name: gpu}
        spec: {spec: {devices: {requests: [{name: gpu, deviceClassName: large}]}}}
      - apiVersion: v1
        kind: Pod
        metadata: {name: trainer}
        spec:
          resourceClaims: [{name: gpu, resourceClaimTemplateName: gpu}]
          containers: [{name: main, image: app, resources: {claims: [{name: gpu}]}}]
  - expect: {container: {pod: trainer, state: running, cdiDevices: [gpu.example.com/device=big]}}
  - expect:
      object:
        kind: ResourceClaim
        spec: {devices: {requests: [{exactly: {deviceClassName: large, allocationMode: ExactCount, count: 1}}]}}
  - expect:
      object:
        apiVersion: resource.k8s.io/v1beta1
        kind: ResourceClaim
        spec: {devices: {requests: [{deviceClassName: large, count: 1}]}}
        status: {allocation: {devices: {results: [{device: big}]}}}
  - expect:
      object:
        apiVersion: resource.k8s.io/v1beta2
        kind: ResourceSlice
        spec: {devices: {$contains: {name: big, attributes: {large: {bool: true}}}}}
