apiVersion: fauxlet/v1
kind: Scenario
description: >
  Released CPUs go to new containers at once, but running ones are widened only when the next claim gets its
  container: the driver sends no unsolicited NRI updates.
cluster:
  featureGates: {DRAConsumableCapacity: true}
steps:
  - install: cpu-driver
  - apply: manifests/two-cpus.yaml
  - apply: manifests/bystander.yaml
  - expect: {container: {pod: bystander, state: running, cpuset: "0-7"}}
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: four}
        spec:
          devices:
            requests:
              - {name: cpus, exactly: {deviceClassName: dra.cpu, capacity: {requests: {dra.cpu/cpu: "4"}}}}
      - apiVersion: v1
        kind: Pod
        metadata: {name: large}
        spec:
          resourceClaims: [{name: cpus, resourceClaimName: four}]
          containers: [{name: main, image: app, resources: {claims: [{name: cpus}]}}]
  - expect: {container: {pod: bystander, state: running, cpuset: "4-7"}}
  - delete: pod/large
  - expect: {metric: {name: dra_cpu_allocated_cpus, value: 0}}
  - expect: {container: {pod: bystander, state: running, cpuset: "4-7"}}
    for: 1m
  - apply:
      - apiVersion: v1
        kind: Pod
        metadata: {name: small}
        spec:
          resourceClaims: [{name: cpus, resourceClaimTemplateName: two-cpus}]
          containers: [{name: main, image: app, resources: {claims: [{name: cpus}]}}]
  - expect: {container: {pod: bystander, state: running, cpuset: "2-7"}}
