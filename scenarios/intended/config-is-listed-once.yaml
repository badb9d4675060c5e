apiVersion: fauxlet/v1
kind: Scenario
description: >
  A claim's config entry appears once in the allocation, however many requests it names. Kubernetes 1.34 repeats it
  for each.
drivers:
  - {name: gpu.example.com, devices: 2}
steps:
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: job}
        spec:
          devices:
            requests:
              - {name: a, exactly: {deviceClassName: gpu.example.com}}
              - {name: b, exactly: {deviceClassName: gpu.example.com}}
            config: [{requests: [a, b], opaque: {driver: gpu.example.com, parameters: {scope: pair}}}]
      - apiVersion: v1
        kind: Pod
        metadata: {name: job}
        spec:
          resourceClaims: [{name: devices, resourceClaimName: job}]
          containers: [{name: main, image: app, resources: {claims: [{name: devices}]}}]
  - expect:
      object:
        kind: ResourceClaim
        metadata: {name: job}
        status:
          allocation:
            devices: {config: [{source: FromClaim, requests: [a, b], opaque: {parameters: {scope: pair}}}]}
