apiVersion: fauxlet/v1
kind: Scenario
description: >
  Both sockets number their cores 0 to 3. Whole cores must still come from the allocated NUMA node; looking them up
  by number alone gives 1,5,9,13.
cluster:
  featureGates: {DRAConsumableCapacity: true}
  nodes:
    # CPUs 0-3,8-11 and 4-7,12-15; N and N+8 are siblings.
    - {name: n1, topology: {sockets: 2, cores: 4, threads: 2}}
steps:
  - install: cpu-driver
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: one}
        spec:
          devices:
            requests:
              - name: cpus
                exactly:
                  deviceClassName: dra.cpu
                  capacity: {requests: {dra.cpu/cpu: "1"}}
                  selectors: [{cel: {expression: 'device.attributes["dra.cpu"].numaNodeID == 0'}}]
      - apiVersion: v1
        kind: Pod
        metadata: {name: small}
        spec:
          resourceClaims: [{name: cpus, resourceClaimName: one}]
          containers: [{name: main, image: app, resources: {claims: [{name: cpus}]}}]
  - expect: {container: {pod: small, state: running, cpuset: "0"}}
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: four}
        spec:
          devices:
            requests:
              - name: cpus
                exactly:
                  deviceClassName: dra.cpu
                  capacity: {requests: {dra.cpu/cpu: "4"}}
                  selectors: [{cel: {expression: 'device.attributes["dra.cpu"].numaNodeID == 0'}}]
      - apiVersion: v1
        kind: Pod
        metadata: {name: large}
        spec:
          resourceClaims: [{name: cpus, resourceClaimName: four}]
          containers: [{name: main, image: app, resources: {claims: [{name: cpus}]}}]
  - expect: {container: {pod: large, state: running, cpuset: "1-2,9-10"}}
