apiVersion: fauxlet/v1
kind: Scenario
name: tolerations-reach-every-pod
description: Every node has a taint that the Module tolerates. The pull pod, the worker and the plugin all run.
cluster:
  nodes: [{name: n1, labels: {acme: present}}]
steps:
  - install: module-operator
  - patch: {kind: Node, metadata: {name: n1}, spec: {taints: [{key: dedicated, value: acme, effect: NoSchedule}]}}
  - apply: manifests/loader-and-plugin.yaml
  - {expect: {object: {kind: Module, status: {moduleLoader: {$length: 0}}}}, for: 10s}
  - patch:
      kind: Module
      metadata: {name: acme}
      spec: {tolerations: [{key: dedicated, value: acme, effect: NoSchedule}]}
  - expect: {file: {node: n1, path: /proc/modules, text: {$contains: acme}}}
  - expect: {daemonSet: {nodes: [n1], ready: 1}}
