apiVersion: fauxlet/v1
kind: Scenario
name: worker-acts-only-in-its-own-boot
description: >-
  A loader made before a reboot starts after it. Its result would be recorded for the old boot and never be unloaded,
  so it refuses, and is replaced once the operator sees the new boot.
cluster:
  nodes:
    - {name: control, labels: {node-role.kubernetes.io/control-plane: ""}}
    - {name: n1}
steps:
  - install: module-operator
  - stop: node/n1
  - name: keep the pull pod on the node that is up
    patch: {kind: Node, metadata: {name: n1}, spec: {taints: [{key: powered-off, effect: PreferNoSchedule}]}}
  - apply:
      apiVersion: kmm.sigs.x-k8s.io/v1beta1
      kind: Module
      metadata: {name: acme}
      spec:
        selector: {}
        moduleLoader:
          container:
            modprobe: {moduleName: acme}
            kernelMappings: [{regexp: ".*", containerImage: "example.com/acme:1"}]
  - expect: {object: {kind: Pod, metadata: {name: kmm-worker-n1-acme}}}
  - fault: {api: module-operator, verb: delete, resource: pods, error: etcd is unwell}
  - start: node/n1
  - expect: {container: {name: worker, node: n1, log: {$contains: has been rebooted}}}
  - {expect: {file: {node: n1, path: /proc/modules}}, count: 0}
  - fault: {api: module-operator, clear: true}
  - expect: {file: {node: n1, path: /proc/modules, text: {$contains: acme}}}
