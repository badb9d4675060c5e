apiVersion: fauxlet/v1
kind: Scenario
name: reboot-empties-cdi-directory-broken
description: >
  A reboot empties /var/run/cdi, but not the driver's checkpoint. Asked to prepare the claim again, the driver finds
  it there and returns the old CDI ID without writing its spec.
drivers:
  - {name: gpu.example.com, devices: 1, rewriteSpec: false}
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
  - expect:
      container:
        pod: trainer
        reason: CreateContainerError
        message: {$contains: unresolvable CDI devices gpu.example.com/device=dev-0}
  - expect: {file: {path: {$contains: /var/run/cdi/}}}
    count: 0
