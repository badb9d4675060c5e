apiVersion: fauxlet/v1
kind: Scenario
description: >
  A generated claim's name is cut in proportion, and the claim goes when its pod will never run. A claim that
  somebody else allocated keeps its devices when its last pod goes; only the scheduler's finalizer gets them freed.
drivers:
  - {name: gpu.example.com, devices: 2}
steps:
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaimTemplate
        metadata: {name: gpu}
        spec: {spec: &one-gpu {devices: {requests: [{name: one, exactly: {deviceClassName: gpu.example.com}}]}}}
      - apiVersion: v1
        kind: Pod
        metadata: {name: gated, finalizers: [example.com/hold]}
        spec:
          schedulingGates: [{name: example.com/later}]
          resourceClaims: [{name: gpu, resourceClaimTemplateName: gpu}]
          containers: [{name: main, image: app}]
      - apiVersion: v1
        kind: Pod
        metadata: {name: a-pod-whose-name-goes-on-for-much-longer-than-it-should}
        spec:
          resourceClaims: [{name: an-entry-of-some-length, resourceClaimTemplateName: gpu}]
          containers: [{name: main, image: app}]
      - {apiVersion: resource.k8s.io/v1, kind: ResourceClaim, metadata: {name: by-hand}, spec: *one-gpu}
  - expect:
      object:
        kind: ResourceClaim
        metadata:
          generateName: a-pod-whose-name-goes-on-for-much-longe-an-entry-of-some
          finalizers: [resource.kubernetes.io/delete-protection]
        status: {allocation: {}}
  - delete: pod/a-pod-whose-name-goes-on-for-much-longer-than-it-should
  - expect: {object: {kind: Pod, metadata: {name: gated}, status: {resourceClaimStatuses: {$length: 1}}}}
  - name: a pod that is deleted before it has a node will never run
    delete: pod/gated
  - expect: {claim: {owner: {$anyOf: [gated, a-pod-whose-name-goes-on-for-much-longer-than-it-should]}}}
    count: 0
  - patch:
      kind: ResourceClaim
      metadata: {name: by-hand}
      status: {allocation: {devices: {results: [{request: one, driver: gpu.example.com, pool: n1, device: dev-1}]}}}
    subresource: status
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: direct}
      spec:
        nodeName: n1
        resourceClaims: [{name: gpu, resourceClaimName: by-hand}]
        containers: [{name: main, image: app}]
  - expect: {claim: {name: by-hand, reservedFor: [direct]}}
  - delete: pod/direct
  - expect: {claim: {name: by-hand, allocated: true, reservedFor: []}}
    for: 2s
  - patch:
      kind: ResourceClaim
      metadata: {name: by-hand, finalizers: [resource.kubernetes.io/delete-protection, example.com/hold]}
  - delete: resourceclaim/by-hand
  - expect: {object: {kind: ResourceClaim, metadata: {name: by-hand, finalizers: [example.com/hold]}, status: {allocation: null}}}
