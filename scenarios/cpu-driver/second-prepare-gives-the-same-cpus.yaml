apiVersion: fauxlet/v1
kind: Scenario
description: >
  A restarted kubelet prepares a claim again for the next pod that lists it. The claim keeps its CPUs, is counted
  once, and gets back the CDI file that somebody deleted.
chaos: false # it deletes the driver's only record, so a crash would lose the claim
cluster:
  featureGates: {DRAConsumableCapacity: true}
steps:
  - install: cpu-driver
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: pair}
        spec:
          devices:
            requests:
              - {name: cpus, exactly: {deviceClassName: dra.cpu, capacity: {requests: {dra.cpu/cpu: "2"}}}}
      - apiVersion: v1
        kind: Pod
        metadata: {name: pinned}
        spec:
          resourceClaims: [{name: cpus, resourceClaimName: pair}]
          containers: [{name: main, image: app, resources: {claims: [{name: cpus}]}}]
  - expect: {container: {pod: pinned, state: running, cpuset: "0-1"}}
  - node:
      name: n1
      files:
        /var/run/cdi/dra.k8s.io-cpu_claim-${{ resourceclaim/pair .metadata.uid }}.json: null
  - expect: {file: {path: {$contains: /var/run/cdi/}}}
    count: 0
  - restart: kubelet/n1
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: onlooker}
      spec:
        resourceClaims: [{name: cpus, resourceClaimName: pair}]
        containers: [{name: main, image: app}]
  - expect: {call: {method: NodePrepareResources, claims: [pair], failed: false}}
    count: 2
  - expect: {file: {path: {$contains: /var/run/cdi/}, text: {$contains: '=0-1"'}}}
  - expect: {container: {pod: onlooker, state: running, cpuset: "2-7"}}
  - expect: {metric: {name: dra_cpu_allocated_cpus, value: 2}}
  - expect: {metric: {name: dra_cpu_resource_claims_active, value: 1}}
  - expect: {metric: {name: dra_cpu_claim_allocated_cpus_count, value: 1}}
