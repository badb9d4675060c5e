apiVersion: fauxlet/v1
kind: Scenario
description: >
  A node that moves from a device plugin to a DRA driver keeps the plugin's resource at zero. From 1.35 on, a claim
  then serves pods that ask for it.
# A scheduler that has not yet seen the plugin go binds the pod without a claim, and the kubelet refuses it.
chaos: false
cluster: {kubernetes: "1.36"}
devicePlugins:
  - {resource: example.com/gpu, devices: 1}
drivers:
  - {name: gpu.example.com, devices: 1}
steps:
  - patch: {kind: DeviceClass, metadata: {name: gpu.example.com}, spec: {extendedResourceName: example.com/gpu}}
  - stop: devicePlugin/example.com/gpu
  - expect: {object: {kind: Node, status: {allocatable: {example.com/gpu: "0"}}}}
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: trainer}
      spec: {containers: [{name: main, image: app, resources: {limits: {example.com/gpu: 1}}}]}
  - expect: {container: {pod: trainer, state: running, cdiDevices: [gpu.example.com/device=dev-0]}}
