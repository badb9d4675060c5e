apiVersion: fauxlet/v1
kind: Scenario
description: >
  A failed binding takes the reservation back. The claim that the scheduler made for extended resources is replaced
  at the next attempt, so that its device is not lost.
cluster: {featureGates: {DRAExtendedResource: true}}
drivers:
  - {name: gpu.example.com, devices: 1}
steps:
  - patch: {kind: DeviceClass, metadata: {name: gpu.example.com}, spec: {extendedResourceName: example.com/gpu}}
  - fault: {api: scheduler, verb: create, resource: pods, error: etcd is busy, times: 2}
  - apply:
      - apiVersion: v1
        kind: Pod
        metadata: {name: legacy}
        spec:
          containers: [{name: main, image: app, resources: {limits: {example.com/gpu: 1}}}]
  - expect:
      object:
        kind: Pod
        metadata: {name: legacy}
        status: {conditions: [{reason: SchedulerError, message: {$contains: "DefaultBinder"}}]}
  - expect: {container: {pod: legacy, state: running, cdiDevices: [gpu.example.com/device=dev-0]}}
  - expect: {claim: {owner: legacy}}
    count: 1
