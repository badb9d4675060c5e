apiVersion: fauxlet/v1
kind: Scenario
name: removed-sections-leave-nothing
description: >-
  Removing devicePlugin clears its labels and status. Removing moduleLoader unloads, past a plugin that stays in the
  spec.
cluster:
  nodes: [{name: n1, labels: {acme: present}}]
steps:
  - install: module-operator
  - apply: manifests/loader-and-plugin.yaml
  - expect: {object: {kind: Module, status: {devicePlugin: {availableNumber: 1}}}}
  - patch: {kind: Module, metadata: {name: acme}, spec: {devicePlugin: null}}
  - expect:
      object:
        kind: Node
        metadata:
          labels:
            kmm.node.kubernetes.io/default.acme.ready: ""
            kmm.node.kubernetes.io/default.acme.device-plugin-target: null
            kmm.node.kubernetes.io/default.acme.device-plugin-ready: null
  - expect: {object: {kind: Module, status: {devicePlugin: null, moduleLoader: {availableNumber: 1}}}}
  - {expect: {daemonSet: {}}, count: 0}
  - apply: manifests/loader-and-plugin.yaml
  - expect: {daemonSet: {ready: 1}}
  - patch: {kind: Module, metadata: {name: acme}, spec: {moduleLoader: null}}
  - expect: {file: {node: n1, path: /proc/modules, text: ""}}
  - expect: {object: {kind: Module, status: {moduleLoader: null, devicePlugin: {availableNumber: 1}}}}
  - {expect: {object: {kind: ModuleImagesConfig}}, count: 0}
