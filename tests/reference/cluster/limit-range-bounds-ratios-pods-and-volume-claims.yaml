apiVersion: fauxlet/v1
kind: Scenario
description: A LimitRange also bounds the ratio of limit to request, the sum of a pod, and the size of a volume claim.
steps:
  - apply:
      apiVersion: v1
      kind: LimitRange
      metadata: {name: bounds}
      spec:
        limits:
          - {type: Container, maxLimitRequestRatio: {cpu: "2"}}
          - {type: Pod, max: {memory: 1Gi}}
          - {type: PersistentVolumeClaim, min: {storage: 1Gi}, max: {storage: 5Gi}}
  - wait: 1s
  - apply: {apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 100m}, limits: {cpu: 300m, memory: 1Mi}}}]}}
    refused: {code: 403, message: {$contains: "cpu max limit to request ratio per Container is 2, but provided ratio is 3.000000"}}
  - apply: {apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: main, image: app}]}}
    refused:
      code: 403
      message: {$contains: "[cpu max limit to request ratio per Container is 2, but no request is specified or request is 0, maximum memory usage per Pod is 1Gi.  No limit is specified]"}
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: a}
      spec: {containers: [{name: one, image: app, resources: &large {limits: {cpu: 100m, memory: 600Mi}}}, {name: two, image: app, resources: *large}]}
    refused: {code: 403, message: {$matches: "maximum memory usage per Pod is 1Gi, but limit is (1200Mi|1258291200)$"}}
  - apply: {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: a}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 6Gi}}}}
    refused: {code: 403, message: {$contains: "maximum storage usage per PersistentVolumeClaim is 5Gi, but request is 6Gi"}}
