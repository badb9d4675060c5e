apiVersion: fauxlet/v1
kind: Scenario
description: >
  A new kubelet deals with what happened while there was none: an exit, a deletion and a new pod. A running
  container keeps its device although the plugin is away, and the device stays taken.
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
        metadata: {name: leaver}
        spec:
          resourceClaims: [{name: gpu, resourceClaimName: gpu}]
          containers: [{name: main, image: app, resources: {claims: [{name: gpu}]}}]
      - apiVersion: v1
        kind: Pod
        metadata: {name: holder}
        spec: {containers: [{name: main, image: app, resources: {limits: {example.com/fpga: 1}}}]}
      - {apiVersion: v1, kind: Pod, metadata: {name: crasher}, spec: {containers: [{name: main, image: app}]}}
  - expect: {container: {state: running}}
    count: 3
  - stop: kubelet/n1
  - stop: devicePlugin/example.com/fpga
  - exit: {pod: crasher, code: 4}
  - delete: pod/leaver
  - apply: {apiVersion: v1, kind: Pod, metadata: {name: newcomer}, spec: {containers: [{name: main, image: app}]}}
  - expect: {container: {state: running, restarts: 0}}
    count: 3
    for: 2s
  - expect: {container: {pod: newcomer, node: n1, state: waiting, reason: null}}
  - start: kubelet/n1
  - expect: {container: {pod: crasher, state: running, restarts: 1}}
  - expect: {container: {pod: newcomer, state: running}}
  - expect: {object: {kind: Pod, metadata: {name: leaver}}}
    count: 0
  - expect: {call: {method: NodeUnprepareResources, claims: [gpu], failed: false}}
    count: 1
  - expect: {object: {kind: Node, status: {capacity: {example.com/fpga: "0"}, allocatable: {example.com/fpga: "0"}}}}
    within: 20s
  - expect: {container: {pod: holder, state: running, restarts: 0}}
  - start: devicePlugin/example.com/fpga
  - expect: {object: {kind: Node, status: {allocatable: {example.com/fpga: "1"}}}}
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: rival}
      spec: {nodeName: n1, containers: [{name: main, image: app, resources: {limits: {example.com/fpga: 1}}}]}
  - expect:
      event:
        about: pod/rival
        message: "Allocate failed due to requested number of devices unavailable for example.com/fpga. Requested: 1, Available: 0, which is unexpected"
  - exit: {pod: holder, code: 1}
  - expect: {container: {pod: holder, state: running, restarts: 1, cdiDevices: [example.com/fpga=dev-0]}}
  - expect: {call: {method: Allocate}}
    count: 1
