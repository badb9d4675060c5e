apiVersion: fauxlet/v1
kind: Scenario
description: A driver's fault is counted and cleared node by node, and a failure on one node holds only its own pod.
cluster: {nodes: 2}
drivers:
  - {name: gpu.example.com, devices: 1}
steps:
  - fault: {driver: gpu.example.com, method: NodePrepareResources, error: bus is on fire}
  - fault: {driver: gpu.example.com, node: n2, clear: true}
  - fault: {driver: gpu.example.com, method: NodeUnprepareResources, error: device is busy, times: 1}
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaimTemplate
        metadata: {name: gpu}
        spec: {spec: {devices: {requests: [{name: one, exactly: {deviceClassName: gpu.example.com}}]}}}
      - apiVersion: apps/v1
        kind: DaemonSet
        metadata: {name: user}
        spec:
          selector: {matchLabels: {app: user}}
          template:
            metadata: {labels: {app: user}}
            spec:
              resourceClaims: [{name: gpu, resourceClaimTemplateName: gpu}]
              containers: [{name: main, image: app, resources: {claims: [{name: gpu}]}}]
  - expect: {container: {node: n2, state: running, cdiDevices: [gpu.example.com/device=dev-0]}}
  - expect: {call: {node: n1, method: NodePrepareResources, failed: true}}
  - expect: {container: {node: n1, created: false}}
  - delete: daemonset/user
  - expect: {object: {kind: Pod}}
    count: 0
  - expect: {call: {method: NodeUnprepareResources, failed: true}}
    count: 2
