apiVersion: fauxlet/v1
kind: Scenario
description: >
  A pod waits ten minutes for its device's binding conditions. Then the claim is allocated anew.
cluster: {featureGates: {DRADeviceBindingConditions: true}}
drivers:
  - name: gpu.example.com
    devices: [{name: stuck, bindingConditions: [Attached], bindingFailureConditions: [Failed]}]
steps:
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: job}
        spec:
          devices:
            requests: [{name: gpu, exactly: {deviceClassName: gpu.example.com}}]
      - apiVersion: v1
        kind: Pod
        metadata: {name: job}
        spec:
          resourceClaims: [{name: devices, resourceClaimName: job}]
          containers: [{name: main, image: app, resources: {claims: [{name: devices}]}}]
  - expect: {claim: {name: job, devices: [stuck], reservedFor: [job]}}
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceSlice
        metadata: {name: spare}
        spec:
          driver: gpu.example.com
          pool: {name: spare, generation: 1, resourceSliceCount: 1}
          nodeName: n1
          devices: [{name: sound}]
  - expect: {claim: {name: job, devices: [stuck]}}
    for: 9m55s
  - expect: {event: {about: pod/job, reason: FailedScheduling, message: {$contains: device binding timeout}}}
    within: 10s
  - expect: {claim: {name: job, devices: [sound]}}
    within: 10s
  - expect: {container: {pod: job, state: running}}
