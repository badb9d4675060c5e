apiVersion: fauxlet/v1
kind: Scenario
description: >
  A StatefulSet adopts an orphan only if its name has an ordinal. The next pod comes when the one before has been
  ready for minReadySeconds.
steps:
  - apply:
      - {apiVersion: v1, kind: Pod, metadata: {name: db-0, labels: {app: db}}, spec: {containers: [{name: main, image: app}]}}
      - {apiVersion: v1, kind: Pod, metadata: {name: db-backup, labels: {app: db}}, spec: {containers: [{name: main, image: app}]}}
  - apply:
      apiVersion: apps/v1
      kind: StatefulSet
      metadata: {name: db}
      spec:
        replicas: 2
        minReadySeconds: 10
        updateStrategy: {type: OnDelete}
        selector: {matchLabels: {app: db}}
        template:
          metadata: {labels: {app: db}}
          spec: {containers: [{name: main, image: app}]}
  - expect: {object: {kind: Pod, metadata: {name: db-0, ownerReferences: [{kind: StatefulSet, name: db}]}}}
  - expect: {object: {kind: StatefulSet, status: {replicas: 1, readyReplicas: 1, availableReplicas: 0}}}
    for: 3s
  - expect: {object: {kind: StatefulSet, status: {replicas: 2, availableReplicas: 1, updatedReplicas: 1}}}
  - expect: {object: {kind: Pod, metadata: {name: db-backup, ownerReferences: null}}}
