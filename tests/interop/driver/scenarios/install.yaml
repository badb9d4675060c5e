apiVersion: fauxlet/v1
kind: Scenario
description: The chart installs the driver on every node.
cluster: {nodes: 3}
steps:
  - helm: {chart: ../chart, release: widgets, namespace: kube-system}
