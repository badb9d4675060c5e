apiVersion: fauxlet/v1
kind: Scenario
name: device-plugin-not-running-mended
description: >
  Once the plugin runs, the pod that waited gets its device.
devicePlugins:
  - {resource: example.com/fpga, devices: 1, running: false}
steps:
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: trainer}
      spec:
        containers: [{name: main, image: app, resources: {limits: {example.com/fpga: 1}}}]
  - expect: {event: {about: pod/trainer, message: {$contains: Insufficient example.com/fpga}}}
  - start: devicePlugin/example.com/fpga
  - expect: {container: {pod: trainer, state: running, cdiDevices: [example.com/fpga=dev-0]}}
