apiVersion: fauxlet/v1
kind: Scenario
description: >
  A claim for four CPUs of one NUMA node. Its CDI file, CDI ID, variable and cpuset agree, and shared containers make
  way.
cluster:
  featureGates: {DRAConsumableCapacity: true}
  nodes:
    # CPUs 0-3,8-11 and 4-7,12-15; N and N+8 are siblings.
    - {name: n1, topology: {sockets: 2, cores: 4, threads: 2}}
steps:
  - install: cpu-driver
  - apply: manifests/bystander.yaml
  - expect: {container: {pod: bystander, state: running, cpuset: "0-15"}}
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
                  selectors: [{cel: {expression: 'device.attributes["dra.cpu"].numaNodeID == 1'}}]
      - apiVersion: v1
        kind: Pod
        metadata: {name: pinned}
        spec:
          resourceClaims: [{name: cpus, resourceClaimName: four}]
          containers: [{name: main, image: app, resources: {claims: [{name: cpus}]}}]
  - expect: {claim: {name: four, devices: [cpudevnuma001]}}
  - expect:
      container:
        pod: pinned
        state: running
        cpuset: 4-5,12-13
        cdiDevices: ["dra.k8s.io/cpu=claim-${{ resourceclaim/four .metadata.uid }}"]
        env: {$cel: 'self["DRA_CPUSET_${{ resourceclaim/four .metadata.uid }}"] == "4-5,12-13"'}
  - expect:
      file:
        path: /var/run/cdi/dra.k8s.io-cpu_claim-${{ resourceclaim/four .metadata.uid }}.json
        data:
          cdiVersion: 0.8.0
          kind: dra.k8s.io/cpu
          devices:
            - name: claim-${{ resourceclaim/four .metadata.uid }}
              containerEdits: {env: ["DRA_CPUSET_${{ resourceclaim/four .metadata.uid }}=4-5,12-13"]}
  - expect: {container: {pod: bystander, state: running, cpuset: "0-3,6-11,14-15"}}
  - expect: {metric: {name: dra_cpu_allocated_cpus, value: 4}}
  - expect: {metric: {name: dra_cpu_available_cpus, value: 12}}
