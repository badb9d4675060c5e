apiVersion: fauxlet/v1
kind: Scenario
name: device-plugin-late-after-reboot-broken
description: >
  After a reboot the kubelet admits its pods again before the device plugin is back, and rejects for good the one that
  has a device.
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
