apiVersion: fauxlet/v1
kind: Scenario
description: >
  While its driver is away a prepared claim cannot be unprepared. A new claim of the same
  name waits until the old one has been, and an empty claim needs no driver.
allows: [fault-never-struck] # the fault only keeps a retry that comes early from unpreparing the claim
drivers:
  - {name: gpu.example.com, devices: 2}
steps:
  - apply:
      - &claim
        apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: gpu}
        spec: {devices: {requests: [{name: one, exactly: {deviceClassName: gpu.example.com}}]}}
      - apiVersion: v1
        kind: Pod
        metadata: {name: first}
        spec: &uses-gpu
          resourceClaims: [{name: gpu, resourceClaimName: gpu}]
          containers: [{name: main, image: app, resources: {claims: [{name: gpu}]}}]
  - expect: {container: {pod: first, state: running}}
  - stop: driver/gpu.example.com
  - wait: 3s
  - apply:
      - {apiVersion: resource.k8s.io/v1, kind: ResourceClaim, metadata: {name: nothing}, spec: {devices: {}}}
      - apiVersion: v1
        kind: Pod
        metadata: {name: modest}
        spec:
          resourceClaims: [{name: nothing, resourceClaimName: nothing}]
          containers: [{name: main, image: app, resources: {claims: [{name: nothing}]}}]
  - expect: {container: {pod: modest, state: running, cdiDevices: []}}
  - delete: pod/first
  - expect: {container: {pod: first, state: terminated}}
    within: 20s
  - expect: {object: {kind: Pod, metadata: {name: first}, status: {phase: Running}}}
    for: 2s
  - fault: {driver: gpu.example.com, method: NodeUnprepareResources, error: busy}
  - start: driver/gpu.example.com
  - delete: pod/first
    gracePeriod: 0
  - delete: resourceclaim/gpu
  - expect: {claim: {name: gpu}}
    count: 0
  - wait: 2s
  - apply: [*claim, {apiVersion: v1, kind: Pod, metadata: {name: second}, spec: *uses-gpu}]
  - expect: {event: {about: pod/second, message: {$contains: old ResourceClaim with same name gpu and different UID}}}
    within: 20s
  - fault: {driver: gpu.example.com, clear: true}
  - expect: {call: {method: NodeUnprepareResources, failed: false}}
  - patch: {kind: Pod, metadata: {name: second, annotations: {example.com/touched: "1"}}} # a changed pod is synced at once
  - expect: {container: {pod: second, state: running, cdiDevices: {$length: 1}}}
  - expect: {call: {method: NodePrepareResources}}
    count: 2
