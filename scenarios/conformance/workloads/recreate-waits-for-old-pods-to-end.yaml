apiVersion: fauxlet/v1
kind: Scenario
description: >
  Recreate makes no new ReplicaSet while an old pod is still terminating. A pod is available only after
  minReadySeconds, and pods that admission refuses show as ReplicaFailure on the ReplicaSet and the Deployment.
drivers:
  - {name: gpu.example.com, devices: 1}
steps:
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaimTemplate
        metadata: {name: gpu}
        spec: {spec: {devices: {requests: [{name: one, exactly: {deviceClassName: gpu.example.com}}]}}}
      - apiVersion: apps/v1
        kind: Deployment
        metadata: {name: model}
        spec:
          minReadySeconds: 6
          strategy: {type: Recreate}
          selector: {matchLabels: {app: model}}
          template:
            metadata: {labels: {app: model, rev: a}}
            spec:
              resourceClaims: [{name: gpu, resourceClaimTemplateName: gpu}]
              containers: [{name: main, image: app, resources: {claims: [{name: gpu}]}}]
  - expect:
      object:
        kind: Deployment
        status:
          readyReplicas: 1
          availableReplicas: null
          unavailableReplicas: 1
          conditions:
            - {type: Available, status: "False", reason: MinimumReplicasUnavailable}
            - {type: Progressing, status: "True", reason: ReplicaSetUpdated}
    for: 2s
  - expect: {object: {kind: Deployment, status: {availableReplicas: 1}}}
  - fault: {driver: gpu.example.com, method: NodeUnprepareResources, delay: 8s, times: 1}
  - patch:
      kind: Deployment
      metadata: {name: model}
      spec: {minReadySeconds: 0, template: {metadata: {labels: {rev: b}}, spec: {serviceAccountName: model}}}
  - expect: {object: {kind: Pod, metadata: {deletionTimestamp: {$not: null}}}}
  - expect: {object: {kind: ReplicaSet}}
    count: 1
    for: 3s
  - expect:
      object:
        kind: ReplicaSet
        metadata: {labels: {rev: b}}
        status:
          replicas: 0
          conditions: [{type: ReplicaFailure, status: "True", reason: FailedCreate, message: {$contains: not found}}]
  - expect: {object: {kind: Deployment, status: {conditions: {$contains: {type: ReplicaFailure, reason: FailedCreate}}}}}
  - apply: {apiVersion: v1, kind: ServiceAccount, metadata: {name: model}}
  - expect: {container: {labels: {rev: b}, state: running, cdiDevices: [gpu.example.com/device=dev-0]}}
  - expect: {object: {kind: Deployment, status: {availableReplicas: 1, conditions: [{type: Available}, {type: Progressing}]}}}
  - expect: {claim: {}}
    count: 1
