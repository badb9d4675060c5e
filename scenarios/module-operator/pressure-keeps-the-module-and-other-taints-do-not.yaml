apiVersion: fauxlet/v1
kind: Scenario
name: pressure-keeps-the-module-and-other-taints-do-not
description: >-
  Under disk pressure a module stays loaded. An untolerated taint removes both ready labels, and unloads even if it
  evicts.
cluster:
  nodes:
    - {name: control, labels: {node-role.kubernetes.io/control-plane: ""}}
    - {name: n1, labels: {acme: present, kmm.node.kubernetes.io/version-module.default.acme: v1}}
steps:
  - install: module-operator
  - apply:
      apiVersion: kmm.sigs.x-k8s.io/v1beta1
      kind: Module
      metadata: {name: acme}
      spec:
        selector: {acme: present}
        moduleLoader:
          container:
            version: v1
            modprobe: {moduleName: acme}
            kernelMappings: [{regexp: ".*", containerImage: "example.com/acme:v1"}]
  - expect: {object: {kind: Module, status: {moduleLoader: {availableNumber: 1}}}}
  - stop: controller-manager  # It would take off a pressure taint that no condition backs.
  - patch: {kind: Node, metadata: {name: n1}, spec: {taints: [{key: node.kubernetes.io/disk-pressure, effect: NoSchedule}]}}
  - expect:
      object:
        kind: Node
        metadata:
          labels: {kmm.node.kubernetes.io/default.acme.ready: "", kmm.node.kubernetes.io/default.acme.version.ready: v1}
        spec: {taints: [{key: node.kubernetes.io/disk-pressure}]}
    for: 1m
  - expect: {file: {node: n1, path: /proc/modules, text: {$contains: acme}}}
  - start: controller-manager
  - patch: {kind: Node, metadata: {name: n1}, spec: {taints: [{key: repair, effect: NoExecute}]}}
  - expect:
      object:
        kind: Node
        metadata:
          name: n1
          labels: {kmm.node.kubernetes.io/default.acme.ready: null, kmm.node.kubernetes.io/default.acme.version.ready: null}
  - expect: {file: {node: n1, path: /proc/modules, text: ""}}
