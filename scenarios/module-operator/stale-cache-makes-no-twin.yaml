apiVersion: fauxlet/v1
kind: Scenario
name: stale-cache-makes-no-twin
description: >-
  The operator's cache of DaemonSets lags, the reply to its create is lost, and it crashes. One DaemonSet remains.
cluster:
  nodes:
    - {name: n1, labels: {acme: present}}
    - {name: n2, labels: {acme: present}}
steps:
  - install: module-operator
  - fault: {watch: module-operator, resource: daemonsets, delay: 30s}
  - fault: {api: module-operator, verb: create, resource: daemonsets, lostReply: true, times: 1}
  - apply:
      apiVersion: kmm.sigs.x-k8s.io/v1beta1
      kind: Module
      metadata: {name: acme}
      spec:
        selector: {acme: present}
        dra: {driverName: acme.example.com, container: {image: example.com/acme-dra:1}}
  - {expect: {daemonSet: {nodes: [n1, n2], ready: 2}}, count: 1, for: 1m}
  - fault: {api: module-operator, verb: create, resource: daemonsets, crash: true}
  - delete: {kind: daemonset, labels: {kmm.node.kubernetes.io/module.name: acme}}
  - expect: {container: {name: manager, restarts: {$not: 0}, ready: true}}
  - fault: {watch: module-operator, clear: true}
  - {expect: {daemonSet: {nodes: [n1, n2], ready: 2}}, count: 1, for: 1m}
  - {expect: {daemonSet: {}}, count: 1}
  - {expect: {container: {name: dra}}, count: 2}
