apiVersion: fauxlet/v1
kind: Scenario
name: max-surge-with-host-port-broken
description: >
  The driver is on the host network and serves port 8080. With maxSurge the new pod must be ready before the old one
  goes, but it cannot be scheduled while the old one holds the port, so the update never ends.
steps:
  - install: cpu-driver
    args: [--cpu-device-mode=individual]
  - patch:
      kind: DaemonSet
      metadata: {name: dracpu, namespace: kube-system}
      spec:
        updateStrategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}
        template: {metadata: {labels: {release: next}}}
  - expect: {event: {reason: FailedScheduling, message: {$contains: didn't have free ports}}}
  - expect: {container: {name: dracpu, labels: {release: next}, created: false}}
    for: 10m
  - expect: {container: {name: dracpu, labels: {release: null}, ready: true}}
