apiVersion: fauxlet/v1
kind: Scenario
name: changed-config-is-reloaded-in-place
description: New parameters mean an unload and a load. The ready label stays, and the plugin steps aside meanwhile.
cluster:
  nodes: [{name: n1, labels: {acme: present}}]
always:
  - {container: {name: worker, log: {$contains: is in use}}, count: 0}
steps:
  - install: module-operator
  - apply: manifests/loader-and-plugin.yaml
  - expect: {daemonSet: {ready: 1}}
  - patch:
      kind: Module
      metadata: {name: acme}
      spec: {moduleLoader: {container: {modprobe: {parameters: [queues=8]}}}}
  - expect: {object: {kind: Node, metadata: {labels: {kmm.node.kubernetes.io/default.acme.ready: ""}}}}
    within: 0s
    for: 1m
  - expect: {file: {path: /sys/module/acme/parameters/queues, text: "8\n"}}
  - expect: {daemonSet: {ready: 1}}
