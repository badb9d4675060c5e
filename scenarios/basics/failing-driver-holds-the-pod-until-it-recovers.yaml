apiVersion: fauxlet/v1
kind: Scenario
description: While a driver fails, the pod waits and says why. The kubelet tries again by itself.
drivers:
  - {name: gpu.example.com, devices: 1}
steps:
  - fault: {driver: gpu.example.com, method: NodePrepareResources, claimError: firmware too old, times: 2}
  - apply: manifests/trainer.yaml
  - expect: {event: {about: pod/trainer, reason: FailedPrepareDynamicResources, message: {$contains: firmware too old}}}
  - expect: {container: {name: main, created: false}}
    for: 30s
  - expect: {container: {name: main, state: running, cdiDevices: [gpu.example.com/device=dev-0]}}
    within: 5m
  - expect: {call: {method: NodePrepareResources, failed: true}}
    count: 2
