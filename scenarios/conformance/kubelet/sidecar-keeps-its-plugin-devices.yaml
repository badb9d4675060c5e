apiVersion: fauxlet/v1
kind: Scenario
description: >
  A sidecar takes over an init container's device and keeps it from the main container. A pod that has finished
  frees its devices without being deleted, and a request for none calls no plugin.
devicePlugins:
  - {resource: example.com/fpga, devices: 2}
steps:
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: job}
      spec:
        restartPolicy: Never
        initContainers:
          - {name: flash, image: app, resources: {limits: {example.com/fpga: 1}}}
          - {name: monitor, image: app, restartPolicy: Always, resources: {limits: {example.com/fpga: 1}}}
        containers:
          - {name: main, image: app, resources: {limits: {example.com/fpga: 1}}}
          - {name: idle, image: app, resources: {limits: {example.com/fpga: 0}}}
  - expect: {container: {name: main, state: running, cdiDevices: {$length: 1}}}
  - expect: {container: {name: idle, state: running, cdiDevices: []}}
  - expect: {container: {name: {$anyOf: [monitor, main]}, cdiDevices: [example.com/fpga=dev-0]}}
    count: 1
  - expect: {call: {method: Allocate}}
    count: 3
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: next}
      spec: {containers: [{name: main, image: app, resources: {limits: {example.com/fpga: 2}}}]}
  - expect: {event: {about: pod/next, reason: FailedScheduling}}
  - exit: {pod: job, container: idle}
  - exit: {pod: job, container: main, code: 2}
  - expect: {object: {kind: Pod, metadata: {name: job}, status: {phase: Failed}}}
  - expect: {event: {about: pod/job, reason: Killing, message: Stopping container monitor}}
  - expect: {container: {pod: next, state: running, cdiDevices: {$length: 2}}}
