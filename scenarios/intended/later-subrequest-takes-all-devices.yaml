apiVersion: fauxlet/v1
kind: Scenario
description: >
  Any subrequest may ask for all devices. Kubernetes 1.34 loses track of which one it is trying after the first
  device.
drivers:
  - {name: gpu.example.com, devices: 2}
steps:
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: rest}
        spec:
          devices:
            requests:
              - name: gpus
                firstAvailable:
                  - {name: none, deviceClassName: gpu.example.com, allocationMode: All, selectors: [{cel: {expression: "false"}}]}
                  - {name: all, deviceClassName: gpu.example.com, allocationMode: All}
      - apiVersion: v1
        kind: Pod
        metadata: {name: rest}
        spec:
          resourceClaims: [{name: devices, resourceClaimName: rest}]
          containers: [{name: main, image: app, resources: {claims: [{name: devices}]}}]
  - expect: {claim: {name: rest, requests: {gpus/all: [dev-0, dev-1]}}}
