apiVersion: fauxlet/v1
kind: Scenario
description: >
  A pod can ask for a class's devices by the class's implicit resource name. Kubernetes 1.34 ignores that name, and
  runs the pod without a device.
cluster: {featureGates: {DRAExtendedResource: true}}
drivers:
  - {name: gpu.example.com, devices: 2}
steps:
  - apply:
      - apiVersion: v1
        kind: Pod
        metadata: {name: implicit}
        spec:
          containers: [{name: main, image: app, resources: {limits: {deviceclass.resource.kubernetes.io/gpu.example.com: 1}}}]
      - apiVersion: v1
        kind: Pod
        metadata: {name: greedy}
        spec:
          containers: [{name: main, image: app, resources: {limits: {deviceclass.resource.kubernetes.io/gpu.example.com: 9}}}]
      - apiVersion: v1
        kind: Pod
        metadata: {name: classless}
        spec:
          containers: [{name: main, image: app, resources: {limits: {deviceclass.resource.kubernetes.io/missing: 1}}}]
  - expect: {claim: {owner: implicit, requests: {container-0-request-0: [dev-0]}, reservedFor: [implicit]}}
  - expect: {container: {pod: implicit, state: running, cdiDevices: [gpu.example.com/device=dev-0]}}
  - expect:
      object:
        kind: Pod
        metadata: {name: greedy}
        status: {conditions: [{reason: Unschedulable, message: {$contains: "cannot allocate all claims"}}]}
  - expect:
      object:
        kind: Pod
        metadata: {name: classless}
        status: {conditions: [{reason: Unschedulable, message: {$contains: "Insufficient deviceclass.resource.kubernetes.io/missing"}}]}
