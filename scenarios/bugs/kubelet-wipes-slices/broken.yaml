apiVersion: fauxlet/v1
kind: Scenario
name: kubelet-wipes-slices-broken
description: >
  A kubelet that starts deletes its node's ResourceSlices, and this driver publishes only when it starts itself.
drivers:
  - {name: gpu.example.com, devices: 1}
steps:
  - wait: 1m
  - restart: kubelet/n1
  - expect: {object: {kind: ResourceSlice}}
    count: 0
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
