apiVersion: fauxlet/v1
kind: Scenario
name: nri-plugin-away-mended
description: >
  The driver comes back, and the pod is created anew.
drivers:
  - {name: gpu.example.com, devices: 1, nri: true}
steps:
  - fault: {image: app, error: slow registry}
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: gpu}
        spec: {devices: {requests: [{name: one, exactly: {deviceClassName: gpu.example.com}}]}}
      - apiVersion: v1
        kind: Pod
        metadata: {name: trainer}
        spec:
          resourceClaims: [{name: gpu, resourceClaimName: gpu}]
          containers: [{name: main, image: app, resources: {claims: [{name: gpu}]}}]
  - expect: {call: {method: NodePrepareResources, failed: false}}
  - stop: driver/gpu.example.com
  - fault: {image: app, clear: true}
  - expect: {container: {pod: trainer, state: running, env: {NRI_PLUGIN: null}}}
  - start: driver/gpu.example.com
  - delete: pod/trainer
  - expect: {object: {kind: Pod, metadata: {name: trainer}}}
    count: 0
  - apply:
      - apiVersion: v1
        kind: Pod
        metadata: {name: trainer}
        spec:
          resourceClaims: [{name: gpu, resourceClaimName: gpu}]
          containers: [{name: main, image: app, resources: {claims: [{name: gpu}]}}]
  - expect: {container: {pod: trainer, state: running, env: {NRI_PLUGIN: gpu.example.com}}}
