apiVersion: fauxlet/v1
kind: Scenario
description: On 1.37 the CPU driver's mapping is kept, so the CPUs that it pins are no longer there for ordinary requests.
cluster:
  kubernetes: "1.37"
  featureGates: {DRANodeAllocatableResources: true}
  nodes: [{name: n1, topology: {sockets: 1, cores: 4, threads: 2}}]
steps:
  - apply:
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: dracpu-config, namespace: kube-system}
      data:
        config.yaml: |
          apiVersion: v1alpha1
          publishNodeAllocatableResourceMapping: true
  - install: cpu-driver
    args: [--config=/etc/dracpu/config.yaml]
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: six}
        spec:
          devices:
            requests: [{name: cpus, exactly: {deviceClassName: dra.cpu, capacity: {requests: {dra.cpu/cpu: "6"}}}}]
      - apiVersion: v1
        kind: Pod
        metadata: {name: pinned}
        spec:
          resourceClaims: [{name: cpus, resourceClaimName: six}]
          containers: [{name: main, image: app, resources: {claims: [{name: cpus}]}}]
  - expect:
      object:
        kind: Pod
        status: {phase: Running, nodeAllocatableResourceClaimStatuses: [{mapping: [{name: cpu, quantity: "6"}]}]}
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: plain}
      spec: {containers: [{name: main, image: app, resources: {requests: {cpu: "3"}}}]}
  - expect: {event: {about: pod/plain, message: {$contains: Insufficient cpu}}}
