apiVersion: fauxlet/v1
kind: Scenario
name: device-plugin-late-after-reboot-mended
description: >
  The plugin comes back, and the rejected pod is created anew.
devicePlugins:
  - {resource: example.com/fpga, devices: 1}
steps:
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: trainer}
      spec:
        containers: [{name: main, image: app, resources: {limits: {example.com/fpga: 1}}}]
  - expect: {container: {pod: trainer, state: running, cdiDevices: [example.com/fpga=dev-0]}}
  - stop: devicePlugin/example.com/fpga
  - restart: node/n1
  - expect:
      object:
        kind: Pod
        status: {phase: Failed, reason: UnexpectedAdmissionError, message: {$contains: no healthy devices}}
  - start: devicePlugin/example.com/fpga
  - delete: pod/trainer
  - expect: {object: {kind: Pod, metadata: {name: trainer}}}
    count: 0
  - wait: 30s
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: trainer}
      spec:
        containers: [{name: main, image: app, resources: {limits: {example.com/fpga: 1}}}]
  - expect: {container: {pod: trainer, state: running, cdiDevices: [example.com/fpga=dev-0]}}
