apiVersion: fauxlet/v1
kind: Scenario
description: A runtime with other spec folders finds no spec in /var/run/cdi, and finds one in its own. A node's setting goes before the cluster's.
chaos: false
cluster:
  runtime: {cdiSpecDirs: [/var/run/cdi]}
  nodes: [{name: n1, runtime: {cdiSpecDirs: [/var/cdi/static, /run/other]}}]
drivers: [{name: card.example.com, devices: 1}]
steps:
  - apply: manifests/card-user.yaml
  - expect: {container: {pod: user, message: {$contains: unresolvable CDI devices}}}
  - node:
      name: n1
      files:
        /var/run/other/card.yaml: |
          cdiVersion: 1.1.0
          kind: card.example.com/device
          devices:
            - name: dev-0
              containerEdits: {deviceNodes: [{path: /dev/card, type: c, major: 1, minor: 3, permissions: none}]}
  - expect: {container: {pod: user, state: running, deviceNodes: [/dev/card]}}
