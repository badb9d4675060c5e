apiVersion: fauxlet/v1
kind: Scenario
name: deletion-removes-plugin-then-module
description: >-
  Deleting a Module removes its DaemonSet, unloads, and only then lets it go. Until then its namespace cannot be
  deleted.
cluster:
  nodes: [{name: n1, labels: {acme: present}}]
always:
  - {container: {name: worker, log: {$contains: is in use}}, count: 0}
steps:
  - install: module-operator
  - apply: manifests/loader-and-plugin.yaml
  - expect: {daemonSet: {ready: 1}}
  - apply: {apiVersion: v1, kind: Namespace, metadata: {name: team}}
  - apply:
      apiVersion: kmm.sigs.x-k8s.io/v1beta1
      kind: Module
      metadata: {name: idle, namespace: team}
      spec: {selector: {}}
  - expect: {object: {kind: Namespace, metadata: {name: team, labels: {kmm.node.k8s.io/contains-modules: ""}}}}
  - {delete: namespace/team, refused: {code: 403, message: {$contains: contains Modules}}}
  - delete: module/acme
  - {expect: {object: {kind: Module, metadata: {name: acme}}}, count: 0}
  - expect: {file: {node: n1, path: /proc/modules, text: ""}}
  - {expect: {daemonSet: {}}, count: 0}
  - {expect: {container: {namespace: default}}, count: 0}
  - expect: {object: {kind: Node, metadata: {labels: {$cel: "self.all(key, !key.contains('kmm'))"}}}}
  - expect: {object: {kind: NodeModulesConfig, metadata: {labels: {$anyOf: [null, {$length: 0}]}}, status: {modules: []}}}
  - delete: module/team/idle
  - {expect: {object: {kind: Module}}, count: 0}
  - delete: namespace/team
