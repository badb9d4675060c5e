apiVersion: fauxlet/v1
kind: Scenario
name: allocate-fails-broken
description: >
  The device plugin's Allocate fails once, and the kubelet rejects the pod for good.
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
