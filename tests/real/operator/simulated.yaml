apiVersion: fauxlet/v1
kind: Scenario
description: The simulated half of tests/real/operator.sh.
cluster:
  nodes: [{name: n1, labels: {acme: present}, disks: [{name: sdb}]}]
steps:
  - install: module-operator
  - install: lvm-operator
  - apply: wishes.yaml
  - {expect: {daemonSet: {ready: 1}}, count: 4}
