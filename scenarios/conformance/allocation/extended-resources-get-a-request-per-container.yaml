apiVersion: fauxlet/v1
kind: Scenario
description: >
  The claim for extended resources has a request per container and resource, numbered with init containers first
  and by the resource's place among the container's requests. It is solved together with the pod's own claims.
cluster: {featureGates: {DRAExtendedResource: true}}
drivers:
  - {name: gpu.example.com, devices: 4}
  - {name: nic.example.com, devices: 1}
steps:
  - patch: {kind: DeviceClass, metadata: {name: gpu.example.com}, spec: {extendedResourceName: example.com/gpu}}
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: own}
        spec:
          devices:
            requests: [{name: gpu, exactly: {deviceClassName: gpu.example.com}}]
      - apiVersion: v1
        kind: Pod
        metadata: {name: mixed}
        spec:
          resourceClaims: [{name: own, resourceClaimName: own}]
          initContainers: [{name: init, image: app, resources: {limits: {example.com/gpu: 1}}}]
          containers:
            - name: main
              image: app
              resources: {limits: {cpu: 10m, example.com/gpu: 1, example.com/nic: 1}, claims: [{name: own}]}
  - expect:
      object:
        kind: Pod
        metadata: {name: mixed}
        status: {conditions: [{reason: Unschedulable, message: {$contains: "1 Insufficient example.com/nic"}}]}
  - patch: {kind: DeviceClass, metadata: {name: nic.example.com}, spec: {extendedResourceName: example.com/nic}}
  - name: a change of the node, since one of a class need not wake the pod
    patch: {kind: Node, metadata: {name: n1}, status: {capacity: {example.com/other: "1"}}}
    subresource: status
  - expect:
      object:
        kind: Pod
        metadata: {name: mixed}
        status:
          extendedResourceClaimStatus:
            requestMappings:
              - {containerName: init, resourceName: example.com/gpu, requestName: container-0-request-0}
              - {containerName: main, resourceName: example.com/gpu, requestName: container-1-request-1}
              - {containerName: main, resourceName: example.com/nic, requestName: container-1-request-2}
  - expect: {claim: {name: own, devices: [dev-0]}}
  - expect: {claim: {owner: mixed, devices: [dev-1, dev-2, dev-0]}}
  - apply:
      - apiVersion: v1
        kind: Pod
        metadata: {name: pair}
        spec:
          containers: [{name: main, image: app, resources: {limits: {example.com/gpu: 2}}}]
  - expect:
      object:
        kind: Pod
        metadata: {name: pair}
        status: {conditions: [{reason: Unschedulable, message: {$contains: "1 cannot allocate all claims. still not schedulable"}}]}
  - expect: {claim: {owner: pair}}
    count: 0
