apiVersion: fauxlet/v1
kind: Scenario
name: nri-plugin-away-broken
description: >
  The driver goes away between preparing the claim and the creation of the container. The runtime goes on without its
  NRI plugin.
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
