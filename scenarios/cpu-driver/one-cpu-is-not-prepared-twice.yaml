apiVersion: fauxlet/v1
kind: Scenario
description: >
  An outside scheduler gives one CPU to two claims. The driver prepares only the first.
violates: [exclusive-devices]
steps:
  - install: cpu-driver
    args: [--cpu-device-mode=individual]
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: first}
        spec:
          devices:
            requests:
              - {name: cpus, exactly: {deviceClassName: dra.cpu}}
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: second}
        spec:
          devices:
            requests:
              - {name: cpus, exactly: {deviceClassName: dra.cpu}}
  - patch:
      kind: ResourceClaim
      metadata: {name: first}
      status:
        allocation: {devices: {results: [{request: cpus, driver: dra.cpu, pool: n1, device: cpudev005}]}}
    subresource: status
  - patch:
      kind: ResourceClaim
      metadata: {name: second}
      status:
        allocation: {devices: {results: [{request: cpus, driver: dra.cpu, pool: n1, device: cpudev005}]}}
    subresource: status
  - apply:
      - apiVersion: v1
        kind: Pod
        metadata: {name: first}
        spec:
          nodeName: n1
          resourceClaims: [{name: cpus, resourceClaimName: first}]
          containers: [{name: main, image: app, resources: {claims: [{name: cpus}]}}]
  - expect: {container: {pod: first, state: running, cpuset: "5"}}
  - apply:
      - apiVersion: v1
        kind: Pod
        metadata: {name: second}
        spec:
          nodeName: n1
          resourceClaims: [{name: cpus, resourceClaimName: second}]
          containers: [{name: main, image: app, resources: {claims: [{name: cpus}]}}]
  - expect:
      event:
        about: pod/second
        reason: FailedPrepareDynamicResources
        message: {$contains: "CPUs 5 are already allocated"}
  - expect: {container: {pod: second, created: false}}
