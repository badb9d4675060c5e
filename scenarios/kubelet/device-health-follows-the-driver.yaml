apiVersion: fauxlet/v1
kind: Scenario
description: A pod's status shows what a driver says of its device, and Unknown while the driver is away. The pod keeps running.
cluster: {kubernetes: "1.36"}
drivers:
  - {name: gpu.example.com, devices: 1, healthFolder: /var/lib/gpu/faults}
steps:
  - apply: ../basics/manifests/trainer.yaml
  - expect: &healthy
      object:
        kind: Pod
        status:
          containerStatuses:
            - {name: main, allocatedResourcesStatus: [{name: "claim:gpu", resources: [{health: Healthy, message: null}]}]}
            - {name: logger, allocatedResourcesStatus: null}
    for: 2m
  - node: {name: n1, files: {/var/lib/gpu/faults/dev-0: too many ECC errors}}
  - expect: &unhealthy
      object:
        kind: Pod
        status:
          containerStatuses:
            $contains: {allocatedResourcesStatus: [{resources: [{health: Unhealthy, message: too many ECC errors}]}]}
    within: 10s
  - stop: driver/gpu.example.com
  - expect:
      object:
        kind: Pod
        status: {containerStatuses: {$contains: {allocatedResourcesStatus: [{resources: [{health: Unknown, message: null}]}]}}}
    within: 2s
  - start: driver/gpu.example.com
  - expect: *unhealthy
  - restart: kubelet/n1
  - node: {name: n1, files: {/var/lib/gpu/faults/dev-0: null}}
  - expect: *healthy
  - restart: driver/gpu.example.com # so that it publishes what the new kubelet has wiped
  - expect: {container: {pod: trainer, name: main, state: running, restarts: 0}}
