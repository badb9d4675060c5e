apiVersion: fauxlet/v1
kind: Scenario
name: loading-order-is-unloaded-whole
description: With the loading order a, b, c, the last is loaded first, and the unload names all three.
cluster:
  nodes: [{name: n1, labels: {acme: present}}]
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
            modprobe: {moduleName: a, modulesLoadingOrder: [a, b, c]}
            kernelMappings: [{regexp: ".*", containerImage: "example.com/acme:1"}]
  - name: /proc/modules lists the latest first
    expect: {file: {path: /proc/modules, text: {$matches: '^a .*\nb .*\nc .*\n$'}}}
  - delete: module/acme
  - {expect: {object: {kind: Module}}, count: 0}
  - expect: {file: {node: n1, path: /proc/modules, text: ""}}
