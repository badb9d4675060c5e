apiVersion: fauxlet/v1
kind: Scenario
description: >
  distinctAttribute refuses two devices whose values are equal. Kubernetes 1.34 lets them pass.
cluster: {featureGates: {DRAConsumableCapacity: true}}
drivers:
  - name: net.example.com
    devices:
      - {name: twin-0, attributes: {card: {string: x1}}}
      - {name: twin-1, attributes: {card: {string: x1}}}
      - {name: twin-2, attributes: {card: {string: x1}}}
      - {name: other, attributes: {card: {string: x2}}}
steps:
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: apart}
        spec:
          devices:
            requests:
              - {name: a, exactly: {deviceClassName: net.example.com}}
              - {name: b, exactly: {deviceClassName: net.example.com}}
            constraints: [{distinctAttribute: net.example.com/card}]
      - apiVersion: v1
        kind: Pod
        metadata: {name: apart}
        spec:
          resourceClaims: [{name: devices, resourceClaimName: apart}]
          containers: [{name: main, image: app, resources: {claims: [{name: devices}]}}]
  - expect: {claim: {name: apart, requests: {a: [twin-0], b: [other]}}}
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: only-twins-left}
        spec:
          devices:
            requests:
              - {name: a, exactly: {deviceClassName: net.example.com}}
              - {name: b, exactly: {deviceClassName: net.example.com}}
            constraints: [{distinctAttribute: net.example.com/card}]
      - apiVersion: v1
        kind: Pod
        metadata: {name: only-twins-left}
        spec:
          resourceClaims: [{name: devices, resourceClaimName: only-twins-left}]
          containers: [{name: main, image: app, resources: {claims: [{name: devices}]}}]
  - expect:
      object:
        kind: Pod
        metadata: {name: only-twins-left}
        status: {conditions: [{reason: Unschedulable, message: {$contains: "cannot allocate all claims"}}]}
