apiVersion: fauxlet/v1
kind: Scenario
description: >
  A shared device that is full does not hide the idle one behind it in its slice, as it does in Kubernetes 1.34.
cluster: {featureGates: {DRAConsumableCapacity: true}}
drivers:
  - name: net.example.com
    devices:
      - {name: port-0, capacity: {lanes: {value: "4"}}, allowMultipleAllocations: true}
      - {name: port-1, capacity: {lanes: {value: "4"}}, allowMultipleAllocations: true}
steps:
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: filler}
        spec:
          devices:
            requests:
              - name: link
                exactly:
                  deviceClassName: net.example.com
                  capacity: {requests: {lanes: 4}}
      - apiVersion: v1
        kind: Pod
        metadata: {name: filler}
        spec:
          resourceClaims: [{name: devices, resourceClaimName: filler}]
          containers: [{name: main, image: app, resources: {claims: [{name: devices}]}}]
  - expect: {claim: {name: filler, devices: [port-0]}}
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: next}
        spec:
          devices:
            requests:
              - name: link
                exactly:
                  deviceClassName: net.example.com
                  capacity: {requests: {lanes: 1}}
      - apiVersion: v1
        kind: Pod
        metadata: {name: next}
        spec:
          resourceClaims: [{name: devices, resourceClaimName: next}]
          containers: [{name: main, image: app, resources: {claims: [{name: devices}]}}]
  - expect: {claim: {name: next, devices: [port-1]}}
