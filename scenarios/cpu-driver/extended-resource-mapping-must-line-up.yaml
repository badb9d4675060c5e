apiVersion: fauxlet/v1
kind: Scenario
description: >
  An outside scheduler ties a claim to containers through extendedResourceClaimStatus. Only a mapping that meets all
  four of the kubelet's rules gets the claim's variable. The others run as shared, on everything except their own
  CPUs, and nothing reports it.
cluster:
  featureGates: {DRAExtendedResource: true}
steps:
  - install: cpu-driver
    args: [--cpu-device-mode=individual]
  - apply:
      - apiVersion: v1
        kind: Pod
        metadata: {name: wrong}
        spec:
          schedulerName: outside
          containers:
            - {name: native, image: app, resources: {requests: {cpu: 100m}}}
            - {name: zero, image: app, resources: {limits: {example.com/cpu: 0}}}
            - {name: wrong-request, image: app, resources: {limits: {example.com/cpu: 1}}}
            - {name: unmapped, image: app, resources: {limits: {example.com/cpu: 1}}}
      - apiVersion: v1
        kind: Pod
        metadata: {name: right}
        spec:
          schedulerName: outside
          containers: [{name: main, image: app, resources: {limits: {example.com/cpu: 1}}}]
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: wrong}
        spec:
          devices:
            requests:
              - {name: cpus, exactly: {deviceClassName: dra.cpu}}
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: right}
        spec:
          devices:
            requests:
              - {name: cpus, exactly: {deviceClassName: dra.cpu}}
  - patch:
      kind: ResourceClaim
      metadata: {name: wrong}
      status:
        allocation: {devices: {results: [{request: cpus, driver: dra.cpu, pool: n1, device: cpudev000}]}}
        reservedFor: [{resource: pods, name: wrong, uid: "${{ pod/wrong .metadata.uid }}"}]
    subresource: status
  - patch:
      kind: Pod
      metadata: {name: wrong}
      status:
        extendedResourceClaimStatus:
          resourceClaimName: wrong
          requestMappings:
            - {containerName: native, resourceName: cpu, requestName: cpus}
            - {containerName: zero, resourceName: example.com/cpu, requestName: cpus}
            - {containerName: wrong-request, resourceName: example.com/cpu, requestName: other}
    subresource: status
  - apply: {apiVersion: v1, kind: Binding, metadata: {name: wrong}, target: {kind: Node, name: n1}}
  - expect: {call: {method: NodePrepareResources, claims: [wrong], failed: false}}
  - expect: {container: {pod: wrong, state: running, cdiDevices: [], cpuset: "1-7"}}
    count: 4
  - expect: {event: {about: pod/wrong, type: Warning}}
    count: 0
  - patch:
      kind: ResourceClaim
      metadata: {name: right}
      status:
        allocation: {devices: {results: [{request: cpus, driver: dra.cpu, pool: n1, device: cpudev001}]}}
        reservedFor: [{resource: pods, name: right, uid: "${{ pod/right .metadata.uid }}"}]
    subresource: status
  - patch:
      kind: Pod
      metadata: {name: right}
      status:
        extendedResourceClaimStatus:
          resourceClaimName: right
          requestMappings:
            - {containerName: main, resourceName: example.com/cpu, requestName: cpus}
    subresource: status
  - apply: {apiVersion: v1, kind: Binding, metadata: {name: right}, target: {kind: Node, name: n1}}
  - expect: {container: {pod: right, state: running, cpuset: "1"}}
