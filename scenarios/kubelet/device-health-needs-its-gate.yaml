apiVersion: fauxlet/v1
kind: Scenario
description: Without ResourceHealthStatus, which is off before Kubernetes 1.36, a driver's reports reach no pod.
drivers:
  - {name: gpu.example.com, devices: 1, healthFolder: /var/lib/gpu/faults}
steps:
  - apply: ../basics/manifests/trainer.yaml
  - expect: {object: {kind: Pod, status: {phase: Running, containerStatuses: {$every: {allocatedResourcesStatus: null}}}}}
    for: 1m
