apiVersion: fauxlet/v1
kind: Scenario
description: With cached claim admission, a bound pod that is missing from its claim's reservedFor fails instead of waiting.
cluster: {claimAdmission: cached}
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
        metadata: {name: owner}
        spec: &uses-gpu
          resourceClaims: [{name: gpu, resourceClaimName: gpu}]
          containers: [{name: main, image: app, resources: {claims: [{name: gpu}]}}]
  - expect: {container: {pod: owner, state: running}}
  - stop: controller-manager # which would reserve the claim for a bound pod
  - apply: {apiVersion: v1, kind: Pod, metadata: {name: intruder}, spec: {<<: *uses-gpu, nodeName: n1}}
  - expect: {object: {kind: Pod, metadata: {name: intruder}, status: {phase: Failed, reason: ClaimNotReserved}}}
  - expect: {event: {about: pod/intruder, reason: ClaimNotReserved, message: {$contains: is not allowed to use ResourceClaim gpu}}}
  - start: controller-manager
  - expect: {claim: {name: gpu, reservedFor: [owner]}}
  - expect: {container: {pod: intruder, created: false}}
    for: 2m
