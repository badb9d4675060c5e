apiVersion: fauxlet/v1
kind: Scenario
description: >
  An allocation that nobody uses still holds its device and draws a pod to its node. If it keeps the pod off every
  node, the scheduler takes it back and allocates anew. A claim without requests is allocated as empty.
cluster: {nodes: 2}
drivers:
  - {name: gpu.example.com, devices: 2}
steps:
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: kept}
        spec:
          devices:
            requests: [{name: gpu, exactly: {deviceClassName: gpu.example.com}}]
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: moved}
        spec:
          devices:
            requests: [{name: gpu, exactly: {deviceClassName: gpu.example.com}}]
  - patch:
      kind: ResourceClaim
      metadata: {name: kept}
      status:
        allocation:
          devices: {results: [{request: gpu, driver: gpu.example.com, pool: n1, device: dev-0}]}
          nodeSelector: {nodeSelectorTerms: [{matchFields: [{key: metadata.name, operator: In, values: [n1]}]}]}
    subresource: status
  - patch:
      kind: ResourceClaim
      metadata: {name: moved}
      status:
        allocation:
          devices: {results: [{request: gpu, driver: gpu.example.com, pool: n1, device: dev-1}]}
          nodeSelector: {nodeSelectorTerms: [{matchFields: [{key: metadata.name, operator: In, values: [n1]}]}]}
    subresource: status
  - wait: 1s
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: third}
        spec:
          devices:
            requests: [{name: gpu, exactly: {deviceClassName: gpu.example.com}}]
      - apiVersion: v1
        kind: Pod
        metadata: {name: third}
        spec:
          nodeSelector: {kubernetes.io/hostname: n1}
          resourceClaims: [{name: devices, resourceClaimName: third}]
          containers: [{name: main, image: app, resources: {claims: [{name: devices}]}}]
  - expect:
      object:
        kind: Pod
        metadata: {name: third}
        status: {conditions: [{reason: Unschedulable, message: {$contains: "cannot allocate all claims"}}]}
  - apply:
      - apiVersion: v1
        kind: Pod
        metadata: {name: kept}
        spec:
          resourceClaims: [{name: devices, resourceClaimName: kept}]
          containers: [{name: main, image: app, resources: {claims: [{name: devices}]}}]
  - expect: {object: {kind: Pod, metadata: {name: kept}, spec: {nodeName: n1}}}
  - expect: {object: {kind: ResourceClaim, metadata: {name: kept, finalizers: []}, status: {reservedFor: [{name: kept}]}}}
  - apply:
      - apiVersion: v1
        kind: Pod
        metadata: {name: moved}
        spec:
          nodeSelector: {kubernetes.io/hostname: n2}
          resourceClaims: [{name: devices, resourceClaimName: moved}]
          containers: [{name: main, image: app, resources: {claims: [{name: devices}]}}]
  - expect: {event: {about: pod/moved, reason: FailedScheduling, message: {$contains: deallocation of ResourceClaim completed}}}
  - expect: {claim: {name: moved, pools: [n2], reservedFor: [moved]}}
  - expect: {claim: {name: third, pools: [n1], devices: [dev-1]}}
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: empty}
        spec:
          devices:
            requests: []
      - apiVersion: v1
        kind: Pod
        metadata: {name: empty}
        spec:
          resourceClaims: [{name: devices, resourceClaimName: empty}]
          containers: [{name: main, image: app, resources: {claims: [{name: devices}]}}]
  - expect: {object: {kind: ResourceClaim, metadata: {name: empty}, status: {allocation: {nodeSelector: null, devices: {results: []}}}}}
  - expect: {container: {pod: empty, state: running, cdiDevices: []}}
