apiVersion: fauxlet/v1
kind: Scenario
description: A quota with a priority scope counts only the pods of that class, and no burst of creations gets past it.
steps:
  - apply:
      - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: high}, value: 1000}
      - apiVersion: v1
        kind: ResourceQuota
        metadata: {name: high}
        spec:
          hard: {pods: "3"}
          scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: In, values: [high]}]}
  - expect: {object: {kind: ResourceQuota, status: {used: {pods: "0"}}}}
  - apply:
      - {apiVersion: v1, kind: Pod, metadata: {name: plain}, spec: {containers: [{name: main, image: app}]}}
      - apiVersion: apps/v1
        kind: ReplicaSet
        metadata: {name: web}
        spec:
          replicas: 8
          selector: {matchLabels: {app: web}}
          template: {metadata: {labels: {app: web}}, spec: {priorityClassName: high, containers: [{name: main, image: app}]}}
  - expect: {object: {kind: ReplicaSet, status: {replicas: 3, conditions: [{type: ReplicaFailure, message: {$contains: "exceeded quota: high"}}]}}}
  - {expect: {object: {kind: Pod, metadata: {labels: {app: web}}}}, count: 3, for: 5s}
  - patch: {kind: ReplicaSet, metadata: {name: web}, spec: {replicas: 1}}
  - expect: {object: {kind: ResourceQuota, status: {used: {pods: "1"}}}}
