apiVersion: fauxlet/v1
kind: Scenario
name: spec-removed-under-pod-broken
description: >
  Something removes the spec of a running pod. When the container restarts, the kubelet does not have its claim
  prepared again.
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
  - node: {name: n1, files: {/var/run/cdi/gpu.example.com-device_dev-0.json: null}}
  - exit: {pod: trainer, code: 1}
  - expect: {container: {pod: trainer, reason: CreateContainerError, message: {$contains: unresolvable CDI devices}}}
