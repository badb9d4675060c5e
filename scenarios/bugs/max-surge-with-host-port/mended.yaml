apiVersion: fauxlet/v1
kind: Scenario
name: max-surge-with-host-port-mended
description: >
  With maxUnavailable the old pod goes first, and frees the port.
steps:
  - install: cpu-driver
    args: [--cpu-device-mode=individual]
  - patch:
      kind: DaemonSet
      metadata: {name: dracpu, namespace: kube-system}
      spec:
        updateStrategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 1}}
        template: {metadata: {labels: {release: next}}}
  - expect: {container: {name: dracpu, labels: {release: next}, ready: true}}
  - expect: {container: {name: dracpu}}
    count: 1
