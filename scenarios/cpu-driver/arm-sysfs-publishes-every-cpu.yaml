apiVersion: fauxlet/v1
kind: Scenario
description: >
  An ARM kernel gives caches no ID and reports SMT as not implemented. Every CPU is published all the same.
cluster:
  nodes:
    - {name: n1, topology: {sockets: 2, cores: 2}}
steps:
  - node:
      name: n1
      files:
        /sys/devices/system/cpu/smt/control: notimplemented
        /sys/devices/system/cpu/cpu0/cache/index3/id: null
        /sys/devices/system/cpu/cpu1/cache/index3/id: null
        /sys/devices/system/cpu/cpu2/cache/index3/id: null
        /sys/devices/system/cpu/cpu3/cache/index3/id: null
  - install: cpu-driver
    args: [--cpu-device-mode=individual]
  - name: a cache goes by its lowest CPU
    expect:
      object:
        kind: ResourceSlice
        spec:
          devices:
            - {name: cpudev000, attributes: {dra.cpu/cacheL3ID: {int: 0}, dra.cpu/smtEnabled: {bool: false}}}
            - {name: cpudev001, attributes: {dra.cpu/cacheL3ID: {int: 0}, dra.cpu/smtEnabled: {bool: false}}}
            - {name: cpudev002, attributes: {dra.cpu/cacheL3ID: {int: 2}, dra.cpu/smtEnabled: {bool: false}}}
            - {name: cpudev003, attributes: {dra.cpu/cacheL3ID: {int: 2}, dra.cpu/smtEnabled: {bool: false}}}
