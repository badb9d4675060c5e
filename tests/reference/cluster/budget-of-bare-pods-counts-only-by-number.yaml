apiVersion: fauxlet/v1
kind: Scenario
description: A budget counts pods without a controller if minAvailable is a number, and otherwise expects none and warns.
steps:
  - apply:
      - {apiVersion: v1, kind: Pod, metadata: {name: a, labels: {app: counted}}, spec: &spec {containers: [{name: main, image: app}]}}
      - {apiVersion: v1, kind: Pod, metadata: {name: b, labels: {app: bare}}, spec: *spec}
      - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: number}, spec: {minAvailable: 0, selector: {matchLabels: {app: counted}}}}
      - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: most}, spec: {maxUnavailable: 1, selector: {matchLabels: {app: bare}}}}
      - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: none}, spec: {minAvailable: 1}}
  - expect: {object: {kind: PodDisruptionBudget, metadata: {name: number}, status: {expectedPods: 1, currentHealthy: 1, disruptionsAllowed: 1}}}
  - expect: {object: {kind: PodDisruptionBudget, metadata: {name: most}, status: {expectedPods: 0, currentHealthy: 1, disruptionsAllowed: 0}}}
  - expect: {event: {about: poddisruptionbudget/most, type: Warning, reason: UnmanagedPods}}
  - expect: {object: {kind: PodDisruptionBudget, metadata: {name: none}, status: {observedGeneration: 1, expectedPods: 0, desiredHealthy: 1}}}
