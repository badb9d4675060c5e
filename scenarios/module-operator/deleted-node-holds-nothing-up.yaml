apiVersion: fauxlet/v1
kind: Scenario
name: deleted-node-holds-nothing-up
description: The pods and the config of a node that is gone for good are released, so a Module's deletion ends.
cluster:
  nodes:
    - {name: control, labels: {node-role.kubernetes.io/control-plane: ""}}
    - {name: n1, labels: {acme: present}}
steps:
  - install: module-operator
  - apply: manifests/loader-and-plugin.yaml
  - expect: {daemonSet: {ready: 1}}
  - stop: node/n1
  - delete: module/acme
  - delete: node/n1
  - {expect: {object: {kind: Module}}, count: 0}
  - {expect: {container: {namespace: default}}, count: 0}
