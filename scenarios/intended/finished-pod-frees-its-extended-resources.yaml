apiVersion: fauxlet/v1
kind: Scenario
description: >
  The claim behind a pod's extended resource goes when the pod finishes, as a template's does. Kubernetes 1.34 keeps
  its devices until the pod is deleted.
cluster: {featureGates: {DRAExtendedResource: true}}
drivers:
  - {name: gpu.example.com, devices: 1}
steps:
  - patch: {kind: DeviceClass, metadata: {name: gpu.example.com}, spec: {extendedResourceName: example.com/gpu}}
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: first}
      spec: &one-gpu {restartPolicy: Never, containers: [{name: main, image: app, resources: {limits: {example.com/gpu: 1}}}]}
  - expect: {container: {pod: first, state: running, cdiDevices: [gpu.example.com/device=dev-0]}}
  - apply: {apiVersion: v1, kind: Pod, metadata: {name: second}, spec: *one-gpu}
  - expect: {event: {about: pod/second, reason: FailedScheduling}}
  - exit: {pod: first}
  - expect: {claim: {owner: first}}
    count: 0
  - expect: {container: {pod: second, state: running, cdiDevices: [gpu.example.com/device=dev-0]}}
  - expect: {object: {kind: Pod, metadata: {name: first}, status: {phase: Succeeded}}}
