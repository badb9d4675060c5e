apiVersion: fauxlet/v1
kind: Scenario
name: allocate-fails-mended
description: >
  The plugin's fault is removed, and the rejected pod is created anew.
devicePlugins:
  - {resource: example.com/fpga, devices: 1}
steps:
  - fault: {driver: example.com/fpga, method: Allocate, error: the bitstream is missing}
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: trainer}
      spec:
        containers: [{name: main, image: app, resources: {limits: {example.com/fpga: 1}}}]
  - expect:
      object:
        kind: Pod
        status: {phase: Failed, reason: UnexpectedAdmissionError, message: {$contains: the bitstream is missing}}
  - fault: {driver: example.com/fpga, clear: true}
  - delete: pod/trainer
  - expect: {object: {kind: Pod, metadata: {name: trainer}}}
    count: 0
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: trainer}
      spec:
        containers: [{name: main, image: app, resources: {limits: {example.com/fpga: 1}}}]
  - expect: {container: {pod: trainer, state: running, cdiDevices: [example.com/fpga=dev-0]}}
