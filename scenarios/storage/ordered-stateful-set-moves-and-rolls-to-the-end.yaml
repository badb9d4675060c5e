apiVersion: fauxlet/v1
kind: Scenario
description: An ordered set comes back for the pods that had to wait their turn, as it moves, rolls and shrinks.
steps:
  - apply:
      apiVersion: apps/v1
      kind: StatefulSet
      metadata: {name: db}
      spec:
        replicas: 3
        selector: {matchLabels: {app: db}}
        template:
          metadata: {labels: {app: db}}
          spec: {containers: [{name: main, image: app}]}
  - {expect: {container: {ready: true}}, count: 3}

  - patch: {kind: StatefulSet, metadata: {name: db}, spec: {ordinals: {start: 2}}}
  - expect: {container: {pod: db-4, ready: true}}
  - {expect: {object: {kind: Pod}}, count: 3}

  - patch: {kind: StatefulSet, metadata: {name: db}, spec: {template: {metadata: {labels: {version: new}}}}}
  - {expect: {container: {labels: {version: new}, ready: true}}, count: 3}

  - patch: {kind: StatefulSet, metadata: {name: db}, spec: {replicas: 0}}
  - {expect: {object: {kind: Pod}}, count: 0}
