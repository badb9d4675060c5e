apiVersion: fauxlet/v1
kind: Scenario
description: >
  A request's tolerationSeconds delay the eviction for a device's taint, and deleting the rule in time calls it off.
cluster: {featureGates: {DRADeviceTaints: true}}
drivers:
  - {name: gpu.example.com, devices: 1}
steps:
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: gpu}
        spec:
          devices:
            requests:
              - name: one
                exactly:
                  deviceClassName: gpu.example.com
                  tolerations: [{key: example.com/repair, operator: Exists, effect: NoExecute, tolerationSeconds: 60}]
      - apiVersion: v1
        kind: Pod
        metadata: {name: trainer}
        spec:
          resourceClaims: [{name: gpu, resourceClaimName: gpu}]
          containers: [{name: main, image: app, resources: {claims: [{name: gpu}]}}]
  - expect: &running {container: {pod: trainer, state: running}}
  - apply: &rule
      apiVersion: resource.k8s.io/v1alpha3
      kind: DeviceTaintRule
      metadata: {name: repair}
      spec: {deviceSelector: {deviceClassName: gpu.example.com}, taint: {key: example.com/repair, effect: NoExecute}}
  - wait: 30s
  - delete: devicetaintrule/repair
  - expect: {event: {about: pod/trainer, reason: DeviceTaintManagerEviction, message: Cancelling deletion}}
  - expect: *running
    for: 5m
  - apply: *rule
  - expect: *running
    for: 58s
  - expect: {object: {kind: Pod}}
    count: 0
    within: 5s
