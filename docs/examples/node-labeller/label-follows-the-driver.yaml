apiVersion: fauxlet/v1
kind: Scenario
description: The label is on a node while its driver publishes devices, even if the controller's first writes fail.
cluster: {nodes: 2}
drivers:
  - {name: gpu.example.com, devices: 1, nodes: [n2]}
steps:
  - fault: {api: node-labeller, verb: patch, error: etcd is busy, times: 3}
  - install: node-labeller
  - expect: {object: {kind: Node, metadata: {name: n2, labels: {example.com/has-devices: "true"}}}}
  - stop: driver/gpu.example.com
  - expect: {object: {kind: Node, metadata: {labels: {example.com/has-devices: "true"}}}}
    count: 0
