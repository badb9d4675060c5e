apiVersion: fauxlet/v1
kind: Scenario
name: quick-reboot-reloads
description: >-
  A reboot so quick that the node never stops being Ready is seen by its boot ID, and the module is loaded again.
cluster:
  nodes:
    - {name: control, labels: {node-role.kubernetes.io/control-plane: ""}}
    - {name: n1, labels: {acme: present}}
always:
  - {object: {kind: Pod, metadata: {labels: {kmm.node.kubernetes.io/worker-action: Unload}}}, count: 0}
  - {object: {kind: Node, spec: {taints: {$contains: {key: node.kubernetes.io/unreachable}}}}, count: 0}
steps:
  - install: module-operator
  - apply: manifests/loader.yaml
  - expect: {object: {kind: Module, status: {moduleLoader: {availableNumber: 1}}}}
  - restart: node/n1
  - {expect: {file: {node: n1, path: /proc/modules, text: ""}}, within: 0s}
  - expect: {object: {kind: Node, metadata: {name: n1, labels: {kmm.node.kubernetes.io/default.acme.ready: ""}}}}
    for: 1m
  - expect: {file: {node: n1, path: /proc/modules, text: {$contains: acme}}}
  - expect:
      object: {kind: NodeModulesConfig, status: {modules: [{bootId: "${{ node/n1 .status.nodeInfo.bootID }}"}]}}
