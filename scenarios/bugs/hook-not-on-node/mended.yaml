apiVersion: fauxlet/v1
kind: Scenario
name: hook-not-on-node-mended
description: >
  The program is put on the node, and the kubelet starts the container at its next attempt.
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
  - node: {name: n1, files: {/usr/bin/gpu-hook: "#!/bin/sh\n"}}
  - expect: {container: {pod: trainer, state: running, cdiDevices: [gpu.example.com/device=dev-0]}}
