apiVersion: fauxlet/v1
kind: Scenario
description: A DaemonSet ends with one pod on each node, although its controller sees pods late and loses a reply.
cluster: {nodes: 3}
steps:
  - fault: {watch: controller-manager, resource: pods, delay: 10s}
  - fault: {api: controller-manager, verb: create, resource: pods, lostReply: true, times: 1}
  - apply:
      apiVersion: apps/v1
      kind: DaemonSet
      metadata: {name: agent}
      spec:
        selector: {matchLabels: {app: agent}}
        template:
          metadata: {labels: {app: agent}}
          spec: {containers: [{name: main, image: "agent:1"}]}
  - wait: 1m
  - expect: {daemonSet: {name: agent, nodes: [n1, n2, n3], ready: 3}}
    for: 10m
