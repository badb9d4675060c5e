apiVersion: fauxlet/v1
kind: Scenario
name: dotted-name-leaves-no-label
description: A Module named a.b loses its ready label when it is deleted, and the Module a keeps its own.
cluster:
  nodes: [{name: n1, labels: {acme: present}}]
steps:
  - install: module-operator
  - apply:
      apiVersion: kmm.sigs.x-k8s.io/v1beta1
      kind: Module
      metadata: {name: a.b}
      spec:
        selector: {acme: present}
        moduleLoader:
          container:
            modprobe: {moduleName: ab}
            kernelMappings: [{regexp: ".*", containerImage: "example.com/acme:1"}]
  - apply:
      apiVersion: kmm.sigs.x-k8s.io/v1beta1
      kind: Module
      metadata: {name: a}
      spec:
        selector: {acme: present}
        moduleLoader:
          container:
            modprobe: {moduleName: a}
            kernelMappings: [{regexp: ".*", containerImage: "example.com/acme:1"}]
  - expect:
      object:
        kind: Node
        metadata: {labels: {kmm.node.kubernetes.io/default.a.b.ready: "", kmm.node.kubernetes.io/default.a.ready: ""}}
  - delete: module/a.b
  - {expect: {object: {kind: Module}}, count: 1}
  - expect:
      object:
        kind: Node
        metadata: {labels: {kmm.node.kubernetes.io/default.a.b.ready: null, kmm.node.kubernetes.io/default.a.ready: ""}}
