apiVersion: fauxlet/v1
kind: Scenario
description: >
  After a reboot init containers run again, a container that had succeeded stays so, and a pod that never restarts
  fails and gives up its claim. A device plugin that is back in time is not asked again.
drivers:
  - {name: gpu.example.com, devices: 1}
devicePlugins:
  - {resource: example.com/fpga, devices: 1}
steps:
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: gpu}
        spec: {devices: {requests: [{name: one, exactly: {deviceClassName: gpu.example.com}}]}}
      - apiVersion: v1
        kind: Pod
        metadata: {name: service}
        spec:
          initContainers: [{name: setup, image: app}, {name: proxy, image: app, restartPolicy: Always}]
          containers: [{name: main, image: app, resources: {limits: {example.com/fpga: 1}}}]
      - apiVersion: v1
        kind: Pod
        metadata: {name: batch}
        spec: {restartPolicy: OnFailure, containers: [{name: done, image: app}, {name: busy, image: app}]}
      - apiVersion: v1
        kind: Pod
        metadata: {name: once}
        spec:
          restartPolicy: Never
          resourceClaims: [{name: gpu, resourceClaimName: gpu}]
          containers: [{name: main, image: app, resources: {claims: [{name: gpu}]}}]
  - expect: {container: {state: running}}
    count: 5
  - exit: {pod: batch, container: done}
  - expect: {container: {name: done, state: terminated}}
  - restart: node/n1
  - expect: {container: {pod: service, name: main, state: running, restarts: 1, cdiDevices: [example.com/fpga=dev-0]}}
    within: 30s
  - expect: {container: {name: setup, state: terminated, restarts: 1}}
    within: 10s
  - expect: {container: {name: proxy, state: running, restarts: 1}}
    within: 10s
  - expect: {object: {kind: Pod, metadata: {name: service}, status: {containerStatuses: [{lastState: {terminated: {exitCode: 255}}}]}}}
  - expect: {event: {about: pod/service, type: Normal, reason: SandboxChanged}}
  - expect: {call: {method: Allocate}}
    count: 1
  - expect: {container: {name: busy, state: running, restarts: 1}}
  - expect: {container: {name: done, state: terminated, restarts: 0}}
  - expect: {object: {kind: Pod, metadata: {name: once}, status: {phase: Failed, containerStatuses: [{state: {terminated: {exitCode: 255}}}]}}}
  - expect: {call: {method: NodeUnprepareResources, claims: [gpu]}}
    count: 1
  - expect: {call: {method: NodePrepareResources}}
    count: 1
  - expect: {claim: {name: gpu, allocated: false}}
