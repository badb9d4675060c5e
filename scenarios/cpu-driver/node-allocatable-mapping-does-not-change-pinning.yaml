apiVersion: fauxlet/v1
kind: Scenario
description: >
  The node-allocatable mapping is accounting for later Kubernetes versions. On 1.34 the API server drops it; the
  driver says so, does not fight over the slice, and pins just the same.
cluster:
  featureGates: {DRAConsumableCapacity: true}
  nodes:
    # CPUs 0-3,8-11 and 4-7,12-15; N and N+8 are siblings.
    - {name: n1, topology: {sockets: 2, cores: 4, threads: 2}}
steps:
  - apply:
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: dracpu-config, namespace: kube-system}
      data:
        config.yaml: |
          apiVersion: v1alpha1
          groupBy: machine
          publishNodeAllocatableResourceMapping: true
  - install: cpu-driver
    args: [--config=/etc/dracpu/config.yaml]
  - expect: {container: {name: dracpu, log: {$contains: dropped nodeAllocatableResources}}}
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: ten}
        spec:
          devices:
            requests:
              - {name: cpus, exactly: {deviceClassName: dra.cpu, capacity: {requests: {dra.cpu/cpu: "10"}}}}
            config:
              - opaque: {driver: dra.cpu, parameters: {apiVersion: v1alpha1, cpuConfig: {cpuset: "0-9"}}}
      - apiVersion: v1
        kind: Pod
        metadata: {name: pinned}
        spec:
          resourceClaims: [{name: cpus, resourceClaimName: ten}]
          containers: [{name: main, image: app, resources: {claims: [{name: cpus}]}}]
  - expect: {container: {pod: pinned, state: running, cpuset: "0-9"}}
  - expect: {object: {kind: ResourceSlice, spec: {pool: {generation: 1}}}}
    for: 1m
