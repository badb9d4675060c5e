apiVersion: fauxlet/v1
kind: Scenario
description: A reboot empties /var/run/cdi, so the claim is prepared again. No container ever runs without its device.
drivers:
  - {name: gpu.example.com, devices: 1}
always:
  - container: {name: main, created: true, cdiDevices: []}
    count: 0
steps:
  - apply: manifests/trainer.yaml
  - expect: {container: {name: main, state: running}}
  - restart: node/n1
  - expect: {container: {name: main, state: running, restarts: 1, cdiDevices: [gpu.example.com/device=dev-0]}}
  - expect: {call: {method: NodePrepareResources}}
    count: 2
