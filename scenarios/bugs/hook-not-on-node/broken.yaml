apiVersion: fauxlet/v1
kind: Scenario
name: hook-not-on-node-broken
description: >
  The spec's hook names a program that only the driver's image has. Hooks run on the node.
drivers:
  - name: gpu.example.com
    devices: 1
    edits: {hooks: [{hookName: createContainer, path: /usr/bin/gpu-hook}]}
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
  - expect: {container: {pod: trainer, message: {$contains: error running createContainer hook}}}
