apiVersion: fauxlet/v1
kind: Scenario
name: plugin-leaves-before-the-unload
description: On a node that is cordoned, or stops matching, the plugin pod leaves first, so that the unload succeeds.
cluster:
  nodes:
    - {name: n1, labels: {acme: present}}
    - {name: n2, labels: {acme: present}}
always:
  - {container: {name: worker, log: {$contains: is in use}}, count: 0}
steps:
  - install: module-operator
  - apply: manifests/loader-and-plugin.yaml
  - expect: {daemonSet: {nodes: [n1, n2], ready: 2}}
  - patch: {kind: Node, metadata: {name: n1}, spec: {unschedulable: true}}
  - expect: {file: {node: n1, path: /proc/modules, text: ""}}
  - expect: {daemonSet: {nodes: [n2]}}
  - patch: {kind: Node, metadata: {name: n2, labels: {acme: null}}}
  - expect: {file: {node: n2, path: /proc/modules, text: ""}}
  - expect: {event: {about: node/n2, reason: ModuleUnloaded}}
  - expect: {object: {kind: Node, metadata: {labels: {kmm.node.kubernetes.io/default.acme.device-plugin-target: ""}}}}
    count: 0
  - patch: {kind: Node, metadata: {name: n1}, spec: {unschedulable: false}}
  - expect: {file: {node: n1, path: /proc/modules, text: {$contains: acme}}}
  - expect: {daemonSet: {nodes: [n1], ready: 1}}
