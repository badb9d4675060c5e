apiVersion: fauxlet/v1
kind: Scenario
description: A device plugin's unhealthy device shows in the pod that has it, and the next pod gets another.
cluster: {featureGates: {ResourceHealthStatus: true}}
devicePlugins:
  - {resource: example.com/fpga, devices: 2, healthFolder: /var/lib/fpga/faults}
steps:
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: first}
      spec: &one-fpga {containers: [{name: main, image: app, resources: {limits: {example.com/fpga: 1}}}]}
  - expect: {container: {pod: first, state: running, cdiDevices: [example.com/fpga=dev-0]}}
  - node: {name: n1, files: {/var/lib/fpga/faults/dev-0: ""}}
  - expect:
      object:
        kind: Pod
        status: {containerStatuses: [{allocatedResourcesStatus: [{resources: [{resourceID: dev-0, health: Unhealthy}]}]}]}
  - expect: {object: {kind: Node, status: {capacity: {example.com/fpga: "2"}, allocatable: {example.com/fpga: "1"}}}}
  - delete: pod/first
  - apply: {apiVersion: v1, kind: Pod, metadata: {name: second}, spec: *one-fpga}
  - expect: {container: {pod: second, state: running, cdiDevices: [example.com/fpga=dev-1]}}
  - stop: devicePlugin/example.com/fpga
  - expect:
      object:
        kind: Pod
        status: {containerStatuses: [{allocatedResourcesStatus: [{resources: [{resourceID: dev-1, health: Unknown}]}]}]}
