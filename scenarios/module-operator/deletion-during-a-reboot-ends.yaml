apiVersion: fauxlet/v1
kind: Scenario
name: deletion-during-a-reboot-ends
description: >-
  A Module is deleted while its node is down. The new boot shows that nothing is loaded, so it goes with no worker.
cluster:
  nodes:
    - {name: control, labels: {node-role.kubernetes.io/control-plane: ""}}
    - {name: n1, labels: {acme: present}}
always:
  - {object: {kind: Pod, metadata: {labels: {kmm.node.kubernetes.io/worker-action: Unload}}}, count: 0}
steps:
  - install: module-operator
  - apply: manifests/loader.yaml
  - expect: {object: {kind: Module, status: {moduleLoader: {availableNumber: 1}}}}
  - stop: node/n1
  - expect: {object: {kind: NodeModulesConfig, spec: {modules: []}}}
  - delete: module/acme
  - {name: the node may only be cut off, expect: {object: {kind: Module}}, for: 1m}
  - start: node/n1
  - {expect: {object: {kind: Module}}, count: 0}
  - expect: {object: {kind: NodeModulesConfig, status: {modules: []}}}
