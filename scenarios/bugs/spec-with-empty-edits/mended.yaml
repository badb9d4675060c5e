apiVersion: fauxlet/v1
kind: Scenario
name: spec-with-empty-edits-mended
description: >
  The device sets a variable, which is edit enough.
drivers:
  - {name: gpu.example.com, devices: 1, edits: {env: ["GPU={device}"]}}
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
          resourceClaims: [{name: gpu, resourceClaimName: gpu}]
          containers: [{name: main, image: app, resources: {claims: [{name: gpu}]}}]
  - expect: {container: {pod: trainer, state: running, env: {GPU: dev-0}}}
