apiVersion: fauxlet/v1
kind: Scenario
description: >
  A claim belongs to the first container that uses it, and a second is refused. One container may have several claims.
chaos: false # while the driver is down, the runtime starts what it would have refused
cluster:
  featureGates: {DRAConsumableCapacity: true}
steps:
  - install: cpu-driver
  - apply: manifests/two-cpus.yaml
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: rivals}
      spec:
        resourceClaims: [{name: cpus, resourceClaimTemplateName: two-cpus}]
        containers:
          - {name: first, image: app, resources: {claims: [{name: cpus}]}}
          - {name: second, image: app, resources: {claims: [{name: cpus}]}}
  - expect: {container: {name: first, state: running, cpuset: "0-1"}}
  - expect: {container: {name: second, reason: CreateContainerError, message: {$contains: already bound to pod}}}
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: greedy}
      spec:
        resourceClaims:
          - {name: some, resourceClaimTemplateName: two-cpus}
          - {name: more, resourceClaimTemplateName: two-cpus}
        containers: [{name: main, image: app, resources: {claims: [{name: some}, {name: more}]}}]
  - expect: {container: {pod: greedy, state: running, cpuset: "2-5", cdiDevices: {$length: 2}}}
