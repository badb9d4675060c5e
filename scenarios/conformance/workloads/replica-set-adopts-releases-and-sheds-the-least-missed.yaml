apiVersion: fauxlet/v1
kind: Scenario
description: >
  A ReplicaSet adopts the pods that it selects. It gives up unscheduled ones first, then unready ones, then those of
  the lowest deletion cost. A pod whose label changes is released and replaced, and a failed one is kept and replaced.
steps:
  - apply:
      - apiVersion: v1
        kind: Pod
        metadata: {name: unscheduled, labels: {app: web}}
        spec: {nodeSelector: {nowhere: "true"}, containers: [{name: main, image: app}]}
      - apiVersion: v1
        kind: Pod
        metadata: {name: unready, labels: {app: web}}
        spec: {readinessGates: [{conditionType: example.com/never}], containers: [{name: main, image: app}]}
      - apiVersion: v1
        kind: Pod
        metadata: {name: cheap, labels: {app: web}, annotations: {controller.kubernetes.io/pod-deletion-cost: "-5"}}
        spec: {containers: [{name: main, image: app}]}
      - {apiVersion: v1, kind: Pod, metadata: {name: leaver, labels: {app: web}}, spec: {containers: [{name: main, image: app}]}}
      - apiVersion: v1
        kind: Pod
        metadata: {name: frail, labels: {app: web}}
        spec: {restartPolicy: Never, containers: [{name: main, image: app}]}
  - expect: {container: {state: running}}
    count: 4
  - apply:
      apiVersion: apps/v1
      kind: ReplicaSet
      metadata: {name: web}
      spec:
        replicas: 4
        selector: {matchLabels: {app: web}}
        template: {metadata: {labels: {app: web, made: here}}, spec: {containers: [{name: main, image: app}]}}
  - expect: {event: {about: replicaset/web, reason: SuccessfulDelete, message: "Deleted pod: unscheduled"}}
  - expect: {object: {kind: ReplicaSet, status: {replicas: 4, readyReplicas: 3, fullyLabeledReplicas: null}}}
  - patch: {kind: ReplicaSet, metadata: {name: web}, spec: {replicas: 3}}
  - expect: {object: {kind: Pod, metadata: {name: unready}}}
    count: 0
  - patch: {kind: ReplicaSet, metadata: {name: web}, spec: {replicas: 2}}
  - expect: {object: {kind: Pod, metadata: {name: cheap}}}
    count: 0
  - patch: {kind: Pod, metadata: {name: leaver, labels: {app: debug}}}
  - expect: {object: {kind: Pod, metadata: {name: leaver, ownerReferences: [], deletionTimestamp: null}}}
  - exit: {pod: frail, code: 1}
  - expect: {object: {kind: ReplicaSet, status: {replicas: 2, readyReplicas: 2, fullyLabeledReplicas: 2}}}
  - expect: {object: {kind: Pod, metadata: {name: frail, ownerReferences: [{name: web}]}, status: {phase: Failed}}}
  - name: a pod that has ended is neither adopted nor released
    patch: {kind: Pod, metadata: {name: frail, labels: {app: debug}}}
  - expect: {object: {kind: Pod, metadata: {name: frail, ownerReferences: [{name: web}]}}}
    for: 2s
  - delete: replicaset/web
    cascade: foreground
  - expect: {object: {kind: ReplicaSet}}
    count: 0
  - expect: {object: {kind: Pod}}
    count: 1
