apiVersion: fauxlet/v1
kind: Scenario
description: >
  NRI cannot give a container no CPUs, so a claim for the last shared CPU is refused, and waits until others are
  released.
cluster:
  featureGates: {DRAConsumableCapacity: true}
steps:
  - install: cpu-driver
  - apply: manifests/two-cpus.yaml
  - apply: manifests/bystander.yaml
  - expect: {container: {pod: bystander, state: running, cpuset: "0-7"}}
  - apply:
      - apiVersion: v1
        kind: Pod
        metadata: {name: pinned}
        spec:
          resourceClaims: [{name: cpus, resourceClaimTemplateName: two-cpus}]
          containers: [{name: main, image: app, resources: {claims: [{name: cpus}]}}]
  - expect: {container: {pod: pinned, state: running, cpuset: "0-1"}}
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: rest}
        spec:
          devices:
            requests:
              - {name: cpus, exactly: {deviceClassName: dra.cpu, capacity: {requests: {dra.cpu/cpu: "6"}}}}
      - apiVersion: v1
        kind: Pod
        metadata: {name: greedy}
        spec:
          resourceClaims: [{name: cpus, resourceClaimName: rest}]
          containers: [{name: main, image: app, resources: {claims: [{name: cpus}]}}]
  - expect:
      event:
        about: pod/greedy
        reason: FailedPrepareDynamicResources
        message: {$contains: "would leave no CPU for shared containers"}
  - expect: {container: {pod: bystander, state: running, cpuset: "2-7"}}
  - delete: pod/pinned
  - expect: {container: {pod: greedy, state: running, cpuset: "0-5"}}
  - expect: {container: {pod: bystander, state: running, cpuset: "6-7"}}
