apiVersion: fauxlet/v1
kind: Scenario
description: >
  The scheduler hands out any amount of a capacity, but the driver takes only a positive, whole number of CPUs.
cluster:
  featureGates: {DRAConsumableCapacity: true}
steps:
  - install: cpu-driver
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: zero}
        spec:
          devices:
            requests:
              - {name: cpus, exactly: {deviceClassName: dra.cpu, capacity: {requests: {dra.cpu/cpu: "0"}}}}
      - apiVersion: v1
        kind: Pod
        metadata: {name: zero}
        spec:
          resourceClaims: [{name: cpus, resourceClaimName: zero}]
          containers: [{name: main, image: app, resources: {claims: [{name: cpus}]}}]
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: fraction}
        spec:
          devices:
            requests:
              - {name: cpus, exactly: {deviceClassName: dra.cpu, capacity: {requests: {dra.cpu/cpu: "1500m"}}}}
      - apiVersion: v1
        kind: Pod
        metadata: {name: fraction}
        spec:
          resourceClaims: [{name: cpus, resourceClaimName: fraction}]
          containers: [{name: main, image: app, resources: {claims: [{name: cpus}]}}]
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: by-hand}
        spec:
          devices:
            requests:
              - {name: cpus, exactly: {deviceClassName: dra.cpu}}
  - expect:
      event:
        about: pod/zero
        reason: FailedPrepareDynamicResources
        message: {$contains: "positive whole number, not 0"}
  - expect:
      event:
        about: pod/fraction
        reason: FailedPrepareDynamicResources
        message: {$contains: "positive whole number, not 1500m"}
  - patch:
      kind: ResourceClaim
      metadata: {name: by-hand}
      status:
        allocation: {devices: {results: [{request: cpus, driver: dra.cpu, pool: n1, device: cpudevnuma000}]}}
    subresource: status
  - apply:
      - apiVersion: v1
        kind: Pod
        metadata: {name: absent}
        spec:
          nodeName: n1
          resourceClaims: [{name: cpus, resourceClaimName: by-hand}]
          containers: [{name: main, image: app, resources: {claims: [{name: cpus}]}}]
  - expect:
      event:
        about: pod/absent
        reason: FailedPrepareDynamicResources
        message: {$contains: "no consumed capacity dra.cpu/cpu"}
  - expect: {metric: {name: dra_cpu_allocated_cpus, value: 0}}
