apiVersion: fauxlet/v1
kind: Scenario
description: >
  A subrequest gives way if it matches nothing, exceeds the claim's limit or breaks a constraint. A constraint on a
  request binds all of its subrequests, one on a subrequest only that one, and every subrequest's class must exist.
drivers:
  - name: gpu.example.com
    devices:
      - {name: big, attributes: {kind: {string: big}, numa: {int: 0}}}
      - {name: small-0, attributes: {kind: {string: small}, numa: {int: 1}}}
      - {name: small-1, attributes: {kind: {string: small}, numa: {int: 2}}}
      - {name: link-0, attributes: {kind: {string: link}, numa: {int: 2}}}
      - {name: link-1, attributes: {kind: {string: link}, numa: {int: 3}}}
      - {name: spare-0, attributes: {kind: {string: spare}}}
      - {name: spare-1, attributes: {kind: {string: spare}}}
steps:
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: whole}
        spec:
          devices:
            requests:
              - name: gpu
                firstAvailable:
                  - name: big
                    deviceClassName: gpu.example.com
                    selectors: [{cel: {expression: "device.attributes['gpu.example.com'].kind == 'big'"}}]
                  - name: small
                    deviceClassName: gpu.example.com
                    selectors: [{cel: {expression: "device.attributes['gpu.example.com'].kind == 'small'"}}]
              - name: link
                exactly:
                  deviceClassName: gpu.example.com
                  selectors: [{cel: {expression: "device.attributes['gpu.example.com'].kind == 'link'"}}]
            constraints: [{requests: [gpu, link], matchAttribute: gpu.example.com/numa}]
      - apiVersion: v1
        kind: Pod
        metadata: {name: whole}
        spec:
          resourceClaims: [{name: devices, resourceClaimName: whole}]
          containers: [{name: main, image: app, resources: {claims: [{name: devices}]}}]
  - expect: {claim: {name: whole, requests: {gpu/small: [small-1], link: [link-0]}}}
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: part}
        spec:
          devices:
            requests:
              - name: gpu
                firstAvailable:
                  - name: big
                    deviceClassName: gpu.example.com
                    selectors: [{cel: {expression: "device.attributes['gpu.example.com'].kind == 'big'"}}]
                  - name: small
                    deviceClassName: gpu.example.com
                    selectors: [{cel: {expression: "device.attributes['gpu.example.com'].kind == 'small'"}}]
              - name: link
                exactly:
                  deviceClassName: gpu.example.com
                  selectors: [{cel: {expression: "device.attributes['gpu.example.com'].kind == 'link'"}}]
            constraints: [{requests: [gpu/big, link], matchAttribute: gpu.example.com/numa}]
      - apiVersion: v1
        kind: Pod
        metadata: {name: part}
        spec:
          resourceClaims: [{name: devices, resourceClaimName: part}]
          containers: [{name: main, image: app, resources: {claims: [{name: devices}]}}]
  - expect: {claim: {name: part, requests: {gpu/small: [small-0], link: [link-1]}}}
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: fallback}
        spec:
          devices:
            requests:
              - name: gpu
                firstAvailable:
                  - name: none
                    deviceClassName: gpu.example.com
                    selectors: [{cel: {expression: "device.attributes['gpu.example.com'].kind == 'tape'"}}]
                    allocationMode: All
                  - name: flood
                    deviceClassName: gpu.example.com
                    selectors: [{cel: {expression: "device.attributes['gpu.example.com'].kind == 'spare'"}}]
                    count: 33
                  - name: rest
                    deviceClassName: gpu.example.com
                    selectors: [{cel: {expression: "device.attributes['gpu.example.com'].kind == 'spare'"}}]
                    count: 2
      - apiVersion: v1
        kind: Pod
        metadata: {name: fallback}
        spec:
          resourceClaims: [{name: devices, resourceClaimName: fallback}]
          containers: [{name: main, image: app, resources: {claims: [{name: devices}]}}]
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: unknown}
        spec:
          devices:
            requests:
              - name: gpu
                firstAvailable: [{name: known, deviceClassName: gpu.example.com}, {name: other, deviceClassName: missing}]
      - apiVersion: v1
        kind: Pod
        metadata: {name: unknown}
        spec:
          resourceClaims: [{name: devices, resourceClaimName: unknown}]
          containers: [{name: main, image: app, resources: {claims: [{name: devices}]}}]
  - expect: {claim: {name: fallback, requests: {gpu/rest: [spare-0, spare-1]}}}
  - expect:
      object:
        kind: Pod
        metadata: {name: unknown}
        status: {conditions: [{reason: Unschedulable, message: {$contains: "request gpu/other: device class missing does not exist"}}]}
