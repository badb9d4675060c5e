apiVersion: fauxlet/v1
kind: Scenario
name: forgotten-taint-rule-mended
description: >
  The rule is deleted.
cluster: {kubernetes: "1.37"}
drivers:
  - {name: gpu.example.com, devices: 1}
steps:
  - apply:
      apiVersion: resource.k8s.io/v1
      kind: DeviceTaintRule
      metadata: {name: maintenance}
      spec: {deviceSelector: {driver: gpu.example.com}, taint: {key: example.com/service, effect: NoSchedule}}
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
  - expect: {event: {about: pod/trainer, reason: FailedScheduling}}
  - delete: devicetaintrule/maintenance
  - expect: {container: {pod: trainer, state: running, cdiDevices: [gpu.example.com/device=dev-0]}}
