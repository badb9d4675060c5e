apiVersion: fauxlet/v1
kind: Scenario
description: >
  Devices are cut into slices of 128 whatever their NUMA nodes, so 128 make one slice and 129 make two.
cluster:
  nodes:
    # One CPU of each is reserved.
    - {name: n128, topology: {sockets: 3, cores: 43}}
    - {name: n129, topology: {sockets: 2, cores: 65}}
steps:
  - install: cpu-driver
    args: [--cpu-device-mode=individual, --reserved-cpus=0]
  - expect:
      object: {kind: ResourceSlice, spec: {devices: {$length: 128}, pool: {name: n128, resourceSliceCount: 1}}}
  - expect:
      object: {kind: ResourceSlice, spec: {devices: {$length: 128}, pool: {name: n129, resourceSliceCount: 2}}}
  - expect:
      object:
        kind: ResourceSlice
        metadata: {ownerReferences: [{kind: Node, name: n129, controller: true}]}
        spec: {devices: [{name: cpudev128}], pool: {name: n129, resourceSliceCount: 2}}
  - expect: {object: {kind: ResourceSlice}}
    count: 3
