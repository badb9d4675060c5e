apiVersion: fauxlet/v1
kind: Scenario
name: terminating-without-driver-broken
description: >
  The driver is removed before the pod that uses it. The containers end, but the kubelet cannot unprepare the claim,
  so the pod stays Terminating and keeps its device. No Event says why.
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
        metadata: {name: trainer}
        spec:
          resourceClaims: [{name: gpu, resourceClaimName: gpu}]
          containers: [{name: main, image: app, resources: {claims: [{name: gpu}]}}]
  - expect: {container: {pod: trainer, state: running, cdiDevices: [gpu.example.com/device=dev-0]}}
  - stop: driver/gpu.example.com
  - delete: pod/trainer
  - expect: {container: {pod: trainer, state: terminated}}
    for: 10m
  - expect: {claim: {name: gpu, reservedFor: [trainer]}}
  - expect: {event: {about: pod/trainer, type: Warning}}
    count: 0
