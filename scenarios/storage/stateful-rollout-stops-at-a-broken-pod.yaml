apiVersion: fauxlet/v1
kind: Scenario
description: >
  A rollout goes no further than a pod that is not ready. Going back to the old template renumbers its revision, and
  needs that pod deleted by hand.
steps:
  - apply:
      apiVersion: apps/v1
      kind: StatefulSet
      metadata: {name: db}
      spec:
        replicas: 2
        revisionHistoryLimit: 0
        selector: {matchLabels: {app: db}}
        template:
          metadata: {labels: {app: db}}
          spec: {containers: [{name: main, image: app}]}
  - expect: {object: {kind: StatefulSet, status: {readyReplicas: 2, collisionCount: 0}}}
  - patch: {kind: StatefulSet, metadata: {name: db}, spec: {template: {spec: {readinessGates: [{conditionType: example.com/never}]}}}}
  - expect: {object: {kind: Pod, metadata: {name: db-1}, spec: {readinessGates: {$length: 1}}, status: {phase: Running}}}
  - expect: {object: {kind: StatefulSet, status: {replicas: 2, readyReplicas: 1, currentReplicas: 1, updatedReplicas: 1}}}
    for: 2s
  - patch: {kind: StatefulSet, metadata: {name: db}, spec: {template: {spec: {readinessGates: null}}}}
  - expect: {object: {kind: ControllerRevision, revision: 3, metadata: {name: "${{ statefulset/db .status.currentRevision }}"}}}
  - expect: {object: {kind: Pod, metadata: {name: db-1, deletionTimestamp: null}, spec: {readinessGates: {$length: 1}}}}
    for: 2s
  - delete: pod/db-1
  - expect: {object: {kind: StatefulSet, status: {readyReplicas: 2, currentReplicas: 2, updatedReplicas: 2}}}
  - expect: {object: {kind: ControllerRevision}}
    count: 1
