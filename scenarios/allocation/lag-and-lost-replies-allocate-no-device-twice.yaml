apiVersion: fauxlet/v1
kind: Scenario
description: >
  The scheduler gives no device out twice, and unreserves no claim of a bound pod, while its watch lags, its writes
  conflict and their replies are lost.
cluster: {nodes: 2}
drivers:
  - {name: gpu.example.com, devices: 2}
steps:
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: a}
        spec:
          devices:
            requests: [{name: gpu, exactly: {deviceClassName: gpu.example.com}}]
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: b}
        spec:
          devices:
            requests: [{name: gpu, exactly: {deviceClassName: gpu.example.com}}]
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: c}
        spec:
          devices:
            requests: [{name: gpu, exactly: {deviceClassName: gpu.example.com}}]
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: d}
        spec:
          devices:
            requests: [{name: gpu, exactly: {deviceClassName: gpu.example.com}}]
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: e}
        spec:
          devices:
            requests: [{name: gpu, exactly: {deviceClassName: gpu.example.com}}]
  - wait: 1s
  - fault: {watch: scheduler, resource: resourceclaims, delay: 20s}
  - fault: {api: scheduler, verb: update, resource: resourceclaims, lostReply: true, times: 5}
  - fault: {api: scheduler, verb: update, resource: resourceclaims, conflict: true, times: 3}
  - fault: {api: scheduler, verb: create, resource: pods, lostReply: true, times: 2}
  - apply:
      - apiVersion: v1
        kind: Pod
        metadata: {name: a}
        spec:
          resourceClaims: [{name: devices, resourceClaimName: a}]
          containers: [{name: main, image: app, resources: {claims: [{name: devices}]}}]
      - apiVersion: v1
        kind: Pod
        metadata: {name: b}
        spec:
          resourceClaims: [{name: devices, resourceClaimName: b}]
          containers: [{name: main, image: app, resources: {claims: [{name: devices}]}}]
      - apiVersion: v1
        kind: Pod
        metadata: {name: c}
        spec:
          resourceClaims: [{name: devices, resourceClaimName: c}]
          containers: [{name: main, image: app, resources: {claims: [{name: devices}]}}]
      - apiVersion: v1
        kind: Pod
        metadata: {name: d}
        spec:
          resourceClaims: [{name: devices, resourceClaimName: d}]
          containers: [{name: main, image: app, resources: {claims: [{name: devices}]}}]
      - apiVersion: v1
        kind: Pod
        metadata: {name: e}
        spec:
          resourceClaims: [{name: devices, resourceClaimName: e}]
          containers: [{name: main, image: app, resources: {claims: [{name: devices}]}}]
  - expect: {container: {state: running, cdiDevices: {$length: 1}}}
    count: 4
    within: 10s
    for: 1m
  - restart: scheduler
  - expect: {claim: {allocated: true, reservedFor: {$length: 1}}}
    count: 4
    for: 1m
