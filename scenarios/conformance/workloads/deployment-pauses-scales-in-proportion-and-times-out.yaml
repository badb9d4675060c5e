apiVersion: fauxlet/v1
kind: Scenario
description: >
  A stuck rollout passes its deadline, and scaling it grows both ReplicaSets in proportion. A paused Deployment
  scales but does not roll, and history beyond the limit goes when a rollout ends.
steps:
  - apply:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, annotations: {example.com/cause: first}}
      spec:
        replicas: 4
        progressDeadlineSeconds: 8
        revisionHistoryLimit: 1
        strategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 1}}
        selector: {matchLabels: {app: web}}
        template: {metadata: {labels: {app: web, rev: a}}, spec: {containers: [{name: main, image: app}]}}
  - expect:
      object:
        kind: Deployment
        metadata: {generation: 1, annotations: {deployment.kubernetes.io/revision: "1"}}
        status:
          availableReplicas: 4
          terminatingReplicas: null
          conditions:
            - {type: Available, reason: MinimumReplicasAvailable, message: Deployment has minimum availability.}
            - {type: Progressing, message: {$matches: '^ReplicaSet "web-[4-9b-f]+" has successfully progressed.$'}}
  - expect:
      object:
        kind: ReplicaSet
        metadata:
          annotations:
            example.com/cause: first
            deployment.kubernetes.io/desired-replicas: "4"
            deployment.kubernetes.io/max-replicas: "5"
        spec: {selector: {matchLabels: {app: web, pod-template-hash: {$not: null}}}}
        status: {replicas: 4, fullyLabeledReplicas: 4, readyReplicas: 4, observedGeneration: 1}
  - expect: {event: {about: deployment/web, message: {$matches: "^Scaled up replica set web-.* from 0 to 4$"}}}
  - patch:
      kind: Deployment
      metadata: {name: web}
      spec: {template: {metadata: {labels: {rev: b}}, spec: {readinessGates: [{conditionType: example.com/never}]}}}
  - expect:
      object:
        kind: Deployment
        status:
          replicas: 5
          updatedReplicas: 2
          conditions:
            - {type: Available, status: "True"}
            - {type: Progressing, status: "False", reason: ProgressDeadlineExceeded, message: {$contains: timed out}}
  - patch: {kind: Deployment, metadata: {name: web}, spec: {replicas: 9}}
  - expect: {object: {kind: ReplicaSet, metadata: {labels: {rev: a}}, spec: {replicas: 6}, status: {readyReplicas: 6}}}
  - expect: {object: {kind: ReplicaSet, metadata: {labels: {rev: b}}, spec: {replicas: 4}}}
    for: 1s
  - patch:
      kind: Deployment
      metadata: {name: web}
      spec:
        replicas: 2
        progressDeadlineSeconds: 600
        template: {metadata: {labels: {rev: a}}, spec: {readinessGates: null}}
  - expect:
      object:
        kind: Deployment
        status: {replicas: 2, updatedReplicas: 2, conditions: {$contains: {reason: NewReplicaSetAvailable}}}
  - expect:
      object:
        kind: ReplicaSet
        metadata:
          annotations: {deployment.kubernetes.io/revision: "3", deployment.kubernetes.io/revision-history: "1"}
  - patch: {kind: Deployment, metadata: {name: web}, spec: {paused: true, replicas: 3, template: {metadata: {labels: {rev: c}}}}}
  - expect:
      object:
        kind: Deployment
        status:
          availableReplicas: 3
          updatedReplicas: null
          conditions: {$contains: {type: Progressing, status: Unknown, reason: DeploymentPaused}}
    for: 1s
  - expect: {object: {kind: ReplicaSet, metadata: {labels: {rev: c}}}}
    count: 0
  - patch: {kind: Deployment, metadata: {name: web}, spec: {paused: false}}
  - expect: {object: {kind: Deployment, status: {replicas: 3, updatedReplicas: 3, availableReplicas: 3}}}
  - expect: {object: {kind: ReplicaSet}}
    count: 2
  - expect: {object: {kind: ReplicaSet, metadata: {labels: {rev: a}}, spec: {replicas: 0}}}
