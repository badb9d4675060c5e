apiVersion: fauxlet/v1
kind: Scenario
description: >
  A NoSchedule taint makes a daemon pod misscheduled, and the status says so at once. Kubernetes 1.34 shows it only
  when something else next changes the DaemonSet.
steps:
  - apply:
      apiVersion: apps/v1
      kind: DaemonSet
      metadata: {name: agent}
      spec:
        selector: {matchLabels: {app: agent}}
        template: {metadata: {labels: {app: agent}}, spec: {containers: [{name: main, image: app}]}}
  - expect: {object: {kind: DaemonSet, status: {numberAvailable: 1}}}
    for: 2s
  - patch: {kind: Node, metadata: {name: n1}, spec: {taints: [{key: example.com/dedicated, effect: NoSchedule}]}}
  - expect: {object: {kind: DaemonSet, status: {desiredNumberScheduled: 0, numberMisscheduled: 1}}}
  - expect: {daemonSet: {name: agent, nodes: [n1], ready: 1}}
  - patch: {kind: Node, metadata: {name: n1}, spec: {taints: null}}
  - expect: {object: {kind: DaemonSet, status: {desiredNumberScheduled: 1, numberMisscheduled: 0}}}
