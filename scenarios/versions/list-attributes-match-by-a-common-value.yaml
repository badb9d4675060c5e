apiVersion: fauxlet/v1
kind: Scenario
description: >
  With DRAListTypeAttributes, a selector can look into a list, and devices match if one value is common to them all. A
  scalar counts as a list of one.
cluster: {kubernetes: "1.36", featureGates: {DRAListTypeAttributes: true}}
drivers:
  - name: cpu.example.com
    devices:
      - {name: socket-0, attributes: {example.com/root: {strings: [a, b]}, numa: {ints: [0, 1]}}}
      - {name: socket-1, attributes: {example.com/root: {strings: [c, d]}, numa: {ints: [2, 3]}}}
      - {name: socket-2, attributes: {example.com/root: {strings: [d, e]}, numa: {int: 4}}}
  - name: nic.example.com
    devices: [{name: nic, attributes: {example.com/root: {string: d}}}]
steps:
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: aligned}
        spec:
          devices:
            requests:
              - name: cpu
                exactly:
                  deviceClassName: cpu.example.com
                  selectors: [{cel: {expression: "!device.attributes['cpu.example.com'].numa.includes(2)"}}]
              - {name: nic, exactly: {deviceClassName: nic.example.com}}
            constraints: [{matchAttribute: example.com/root}]
      - apiVersion: v1
        kind: Pod
        metadata: {name: router}
        spec:
          resourceClaims: [{name: devices, resourceClaimName: aligned}]
          containers: [{name: main, image: app, resources: {claims: [{name: devices}]}}]
  - expect: {claim: {name: aligned, requests: {cpu: [socket-2], nic: [nic]}}}
