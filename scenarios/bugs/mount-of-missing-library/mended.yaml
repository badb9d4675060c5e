apiVersion: fauxlet/v1
kind: Scenario
name: mount-of-missing-library-mended
description: >
  The library is back, and the kubelet starts the container at its next attempt.
drivers:
  - name: gpu.example.com
    devices: 1
    edits: {mounts: [{hostPath: /usr/lib/libgpu.so.1, containerPath: /usr/lib/libgpu.so.1, options: [ro, bind]}]}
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
  - expect: {container: {pod: trainer, message: {$contains: error mounting}}}
  - node: {name: n1, files: {/usr/lib/libgpu.so.1: library}}
  - expect: {container: {pod: trainer, state: running, cdiDevices: [gpu.example.com/device=dev-0]}}
