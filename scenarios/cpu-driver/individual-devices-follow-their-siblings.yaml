apiVersion: fauxlet/v1
kind: Scenario
description: >
  Individual devices are numbered upward with each CPU's sibling straight after it, skipping reserved CPUs. The names
  hold even for a claim that is prepared before the driver has published anything.
cluster:
  nodes:
    # The cores are CPUs 0 and 2, and 1 and 3.
    - {name: n1, topology: {cores: 2, threads: 2}}
steps:
  - fault: {api: cpu-driver, verb: create, resource: resourceslices, error: etcd is slow}
  - install: cpu-driver
    args: [--cpu-device-mode=individual, --reserved-cpus=0]
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: early}
        spec:
          devices:
            requests:
              - {name: cpus, exactly: {deviceClassName: dra.cpu}}
  - patch:
      kind: ResourceClaim
      metadata: {name: early}
      status:
        allocation: {devices: {results: [{request: cpus, driver: dra.cpu, pool: n1, device: cpudev001}]}}
    subresource: status
  - apply:
      - apiVersion: v1
        kind: Pod
        metadata: {name: pinned}
        spec:
          nodeName: n1
          resourceClaims: [{name: cpus, resourceClaimName: early}]
          containers: [{name: main, image: app, resources: {claims: [{name: cpus}]}}]
  - expect: {container: {pod: pinned, state: running, cpuset: "3"}}
  - expect: {object: {kind: ResourceSlice}}
    count: 0
  - fault: {api: cpu-driver, clear: true}
  - expect:
      object:
        kind: ResourceSlice
        spec:
          devices:
            - {name: cpudev000, attributes: {dra.cpu/cpuID: {int: 1}, dra.cpu/smtEnabled: {bool: true}}}
            - {name: cpudev001, attributes: {dra.cpu/cpuID: {int: 3}}}
            - {name: cpudev002, attributes: {dra.cpu/cpuID: {int: 2}}}
  - apply: manifests/bystander.yaml
  - expect: {container: {pod: bystander, state: running, cpuset: "1-2"}}
  - expect: {metric: {name: dra_cpu_reserved_cpus, value: 1}}
