apiVersion: fauxlet/v1
kind: Scenario
name: new-kernel-loads-without-unloading
description: >-
  After a reboot into another kernel the new image is loaded. The old one is neither unloaded nor loaded again.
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
  - fault: {image: "example.com/acme:6.2.0", error: not pushed yet}
  - node: {name: n1, kernel: 6.2.0}
  - restart: node/n1
  - {expect: {file: {node: n1, path: /proc/modules, text: ""}}, for: 30s}
  - fault: {image: "example.com/acme:6.2.0", clear: true}
  - expect:
      object: {kind: NodeModulesConfig, status: {modules: [{config: {containerImage: "example.com/acme:6.2.0"}}]}}
  - expect: {file: {node: n1, path: /proc/modules, text: {$contains: acme}}}
