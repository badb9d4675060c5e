apiVersion: fauxlet/v1
kind: Scenario
description: >
  From 1.35 on, an init container uses the devices of the containers that start after it, and init containers that need
  more share one request. Three devices serve a pod for which 1.34 would want seven.
cluster: {kubernetes: "1.36"}
drivers:
  - {name: gpu.example.com, devices: 3}
steps:
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: trainer}
      spec:
        initContainers:
          - {name: fetch, image: app, resources: {limits: {deviceclass.resource.kubernetes.io/gpu.example.com: 1}}}
          - {name: warm, image: app, resources: {limits: {deviceclass.resource.kubernetes.io/gpu.example.com: 3}}}
          - {name: check, image: app, resources: {limits: {deviceclass.resource.kubernetes.io/gpu.example.com: 2}}}
        containers:
          - {name: main, image: app, resources: {limits: {deviceclass.resource.kubernetes.io/gpu.example.com: 1}}}
  - expect: {container: {name: main, state: running, cdiDevices: {$length: 1}}}
  - expect: {claim: {requests: {container-1-request-0: {$length: 2}, container-3-request-0: {$length: 1}}}}
  - expect: {container: {name: fetch, cdiDevices: {$length: 1}}}
  - expect: {container: {name: warm, cdiDevices: {$length: 3}}}
