apiVersion: fauxlet/v1
kind: Scenario
description: >
  A pod can set DRA_CPUSET_* itself. One that was running before the driver gains nothing by it, a malformed value
  does not stop the driver's recovery, and a new one is refused.
chaos: false # while the driver is down, the runtime starts what it would have refused
steps:
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: early}
      spec:
        containers:
          - {name: garbled, image: app, env: [{name: DRA_CPUSET_x, value: all}]}
          - {name: forger, image: app, env: [{name: DRA_CPUSET_y, value: "0-3"}]}
  - expect: {container: {pod: early, state: running}}
    count: 2
  - install: cpu-driver
    args: [--cpu-device-mode=individual]
  - expect: {container: {name: forger, cpuset: "0-7"}}
  - expect: {container: {name: garbled, cpuset: null}}
  - expect: {container: {name: dracpu, restarts: 0, log: {$contains: skipping container garbled}}}
  - expect: {metric: {name: dra_cpu_allocated_cpus, value: 0}}
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: late}
      spec:
        containers: [{name: main, image: app, env: [{name: DRA_CPUSET_z, value: "0-3"}]}]
  - expect:
      container: {pod: late, reason: CreateContainerError, message: {$contains: is not prepared by this driver}}
