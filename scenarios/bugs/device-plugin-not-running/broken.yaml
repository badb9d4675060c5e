apiVersion: fauxlet/v1
kind: Scenario
name: device-plugin-not-running-broken
description: >
  No node advertises the resource, since its device plugin does not run.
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
