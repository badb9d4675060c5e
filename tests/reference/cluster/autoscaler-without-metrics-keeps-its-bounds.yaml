apiVersion: fauxlet/v1
kind: Scenario
description: A ReplicationController gets its pods, and an autoscaler that has no metrics still raises them to its minimum.
steps:
  - apply:
      - apiVersion: v1
        kind: ReplicationController
        metadata: {name: web}
        spec: {template: {metadata: {labels: {app: web}}, spec: {containers: [{name: main, image: app}]}}}
      - apiVersion: autoscaling/v1
        kind: HorizontalPodAutoscaler
        metadata: {name: web}
        spec: {scaleTargetRef: {apiVersion: v1, kind: ReplicationController, name: web}, minReplicas: 2, maxReplicas: 4}
  - expect: {object: {kind: ReplicationController, spec: {replicas: 2, selector: {app: web}}, status: {readyReplicas: 2}}}
  - expect: {object: {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, spec: {metrics: [{resource: {name: cpu, target: {averageUtilization: 80}}}]}}}
