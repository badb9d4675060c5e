apiVersion: fauxlet/v1
kind: Scenario
description: >
  From 1.35 on, a pool whose devices name a counter set that does not exist keeps pods off its own node only. In 1.34
  an invalid pool ends the attempt on every node.
cluster: {kubernetes: "1.35", nodes: 2, featureGates: {DRAPartitionableDevices: true}}
drivers:
  - {name: gpu.example.com, nodes: [n2], devices: 1}
steps:
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceSlice
        metadata: {name: broken}
        spec:
          driver: gpu.example.com
          nodeName: n1
          pool: {name: n1, generation: 1, resourceSliceCount: 1}
          devices: [{name: half, consumesCounters: [{counterSet: card, counters: {memory: {value: 40Gi}}}]}]
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaimTemplate
        metadata: {name: gpu}
        spec: {spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu.example.com}}]}}}
      - apiVersion: v1
        kind: Pod
        metadata: {name: first}
        spec: &spec
          resourceClaims: [{name: gpu, resourceClaimTemplateName: gpu}]
          containers: [{name: main, image: app, resources: {claims: [{name: gpu}]}}]
  - expect: {container: {pod: first, node: n2, state: running}}
  - apply: {apiVersion: v1, kind: Pod, metadata: {name: second}, spec: *spec}
  - expect:
      object:
        kind: Pod
        metadata: {name: second}
        status:
          conditions: [{reason: Unschedulable, message: {$contains: 1 invalid resource pools were encountered}}]
