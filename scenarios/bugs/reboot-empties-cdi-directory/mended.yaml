apiVersion: fauxlet/v1
kind: Scenario
name: reboot-empties-cdi-directory-mended
description: >
  The driver writes the spec each time that it is asked to prepare a claim.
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
  - expect: {container: {pod: trainer, state: running, cdiDevices: [gpu.example.com/device=dev-0]}}
  - restart: node/n1
  - expect: {call: {method: NodePrepareResources, failed: false}}
    count: 2
  - expect: {container: {pod: trainer, state: running, restarts: 1, cdiDevices: [gpu.example.com/device=dev-0]}}
