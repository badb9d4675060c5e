apiVersion: fauxlet/v1
kind: Scenario
name: spec-with-empty-edits-broken
description: >
  A driver with nothing to inject writes a CDI device without edits. That makes the whole spec invalid, and the
  runtime reports only that it cannot resolve the ID.
drivers:
  - {name: gpu.example.com, devices: 1, edits: {}}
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
  - expect: {call: {method: NodePrepareResources, failed: false}}
  - expect: {file: {path: /var/run/cdi/gpu.example.com-device_dev-0.json}}
  - expect:
      container:
        pod: trainer
        reason: CreateContainerError
        message: {$contains: unresolvable CDI devices gpu.example.com/device=dev-0}
