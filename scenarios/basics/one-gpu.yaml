apiVersion: fauxlet/v1
kind: Scenario
description: A pod's claim is reserved for it, and the device reaches only the container that names it.
drivers:
  - {name: gpu.example.com, devices: 1}
steps:
  - apply: manifests/trainer.yaml
  - expect: {claim: {name: gpu, reservedFor: [trainer]}}
  - expect: {container: {name: main, state: running, cdiDevices: [gpu.example.com/device=dev-0]}}
  - expect: {container: {name: logger, state: running, cdiDevices: []}}
  - delete: pod/trainer
  - expect: {call: {method: NodeUnprepareResources, claims: [gpu]}}
    count: 1
