apiVersion: fauxlet/v1
kind: Scenario
description: >
  A request is rounded up to the next valid value. Without a policy it takes what it asks for, and all of a
  capacity that it does not mention. On a device that is not shared, a capacity request only filters.
cluster: {featureGates: {DRAConsumableCapacity: true}}
drivers:
  - name: listed.example.com
    devices:
      - name: link
        allowMultipleAllocations: true
        capacity: {speed: {value: 20G, requestPolicy: {default: 1G, validValues: [1G, 5G, 10G]}}}
  - name: free.example.com
    devices: [{name: link, allowMultipleAllocations: true, capacity: {speed: {value: 10G}, queues: {value: "8"}}}]
  - name: whole.example.com
    devices: [{name: link, capacity: {speed: {value: 10G}}}]
steps:
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: rounded}
        spec:
          devices:
            requests:
              - name: link
                exactly:
                  deviceClassName: listed.example.com
                  capacity: {requests: {speed: 2G}}
      - apiVersion: v1
        kind: Pod
        metadata: {name: rounded}
        spec:
          resourceClaims: [{name: devices, resourceClaimName: rounded}]
          containers: [{name: main, image: app, resources: {claims: [{name: devices}]}}]
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: beyond}
        spec:
          devices:
            requests:
              - name: link
                exactly:
                  deviceClassName: listed.example.com
                  capacity: {requests: {speed: 11G}}
      - apiVersion: v1
        kind: Pod
        metadata: {name: beyond}
        spec:
          resourceClaims: [{name: devices, resourceClaimName: beyond}]
          containers: [{name: main, image: app, resources: {claims: [{name: devices}]}}]
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: unknown}
        spec:
          devices:
            requests:
              - name: link
                exactly:
                  deviceClassName: listed.example.com
                  capacity: {requests: {lanes: 1}}
      - apiVersion: v1
        kind: Pod
        metadata: {name: unknown}
        spec:
          resourceClaims: [{name: devices, resourceClaimName: unknown}]
          containers: [{name: main, image: app, resources: {claims: [{name: devices}]}}]
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: partial}
        spec:
          devices:
            requests:
              - name: link
                exactly:
                  deviceClassName: free.example.com
                  capacity: {requests: {speed: 1500M}}
      - apiVersion: v1
        kind: Pod
        metadata: {name: partial}
        spec:
          resourceClaims: [{name: devices, resourceClaimName: partial}]
          containers: [{name: main, image: app, resources: {claims: [{name: devices}]}}]
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: too-fast}
        spec:
          devices:
            requests:
              - name: link
                exactly:
                  deviceClassName: whole.example.com
                  capacity: {requests: {speed: 11G}}
      - apiVersion: v1
        kind: Pod
        metadata: {name: too-fast}
        spec:
          resourceClaims: [{name: devices, resourceClaimName: too-fast}]
          containers: [{name: main, image: app, resources: {claims: [{name: devices}]}}]
  - expect:
      object:
        kind: ResourceClaim
        metadata: {name: rounded}
        status:
          allocation:
            devices: {results: [{consumedCapacity: {speed: 5G}}]}
  - expect:
      object:
        kind: ResourceClaim
        metadata: {name: partial}
        status:
          allocation:
            devices: {results: [{consumedCapacity: {speed: 1500M, queues: "8"}}]}
  - expect:
      object:
        kind: Pod
        metadata: {name: beyond}
        status: {conditions: [{reason: Unschedulable, message: {$contains: "cannot allocate all claims"}}]}
  - expect:
      object:
        kind: Pod
        metadata: {name: unknown}
        status: {conditions: [{reason: Unschedulable, message: {$contains: "cannot allocate all claims"}}]}
  - expect:
      object:
        kind: Pod
        metadata: {name: too-fast}
        status: {conditions: [{reason: Unschedulable, message: {$contains: "cannot allocate all claims"}}]}
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: no-queue-left}
        spec:
          devices:
            requests:
              - name: link
                exactly:
                  deviceClassName: free.example.com
                  capacity: {requests: {speed: 1G, queues: 1}}
      - apiVersion: v1
        kind: Pod
        metadata: {name: no-queue-left}
        spec:
          resourceClaims: [{name: devices, resourceClaimName: no-queue-left}]
          containers: [{name: main, image: app, resources: {claims: [{name: devices}]}}]
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: filtered}
        spec:
          devices:
            requests:
              - name: link
                exactly:
                  deviceClassName: whole.example.com
                  capacity: {requests: {speed: 1G}}
      - apiVersion: v1
        kind: Pod
        metadata: {name: filtered}
        spec:
          resourceClaims: [{name: devices, resourceClaimName: filtered}]
          containers: [{name: main, image: app, resources: {claims: [{name: devices}]}}]
  - expect:
      object:
        kind: Pod
        metadata: {name: no-queue-left}
        status: {conditions: [{reason: Unschedulable, message: {$contains: "cannot allocate all claims"}}]}
  - expect:
      object:
        kind: ResourceClaim
        metadata: {name: filtered}
        status:
          allocation:
            devices: {results: [{device: link, consumedCapacity: null, shareID: null}]}
