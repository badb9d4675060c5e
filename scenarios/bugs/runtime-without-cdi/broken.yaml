apiVersion: fauxlet/v1
kind: Scenario
name: runtime-without-cdi-broken
description: >
  CDI is off in the runtime, as it is by default in containerd 1.7. The pod runs, without its device and without a
  word.
cluster:
  runtime: {cdi: false}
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
          resourceClaims: [{name: gpu, resourceClaimName: gpu}]
          containers: [{name: main, image: app, resources: {claims: [{name: gpu}]}}]
  - expect: {container: {pod: trainer, state: running, cdiDevices: []}}
