apiVersion: fauxlet/v1
kind: Scenario
description: >
  The controller manager sees pods and claims late, and loses the replies to its first creations. It still makes each
  pod and each claim only once.
cluster: {nodes: 2}
drivers:
  - {name: gpu.example.com, devices: 2}
steps:
  - fault: {watch: controller-manager, resource: pods, delay: 3s}
  - fault: {watch: controller-manager, resource: resourceclaims, delay: 7s}
  - fault: {api: controller-manager, verb: create, resource: pods, lostReply: true, times: 4}
  - fault: {api: controller-manager, verb: create, resource: resourceclaims, lostReply: true, times: 2}
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaimTemplate
        metadata: {name: gpu}
        spec: {spec: {devices: {requests: [{name: one, exactly: {deviceClassName: gpu.example.com}}]}}}
      - apiVersion: apps/v1
        kind: Deployment
        metadata: {name: model}
        spec:
          replicas: 3
          selector: {matchLabels: {app: model}}
          template:
            metadata: {labels: {app: model}}
            spec:
              resourceClaims: [{name: gpu, resourceClaimTemplateName: gpu}]
              containers: [{name: main, image: app, resources: {claims: [{name: gpu}]}}]
      - apiVersion: apps/v1
        kind: DaemonSet
        metadata: {name: agent}
        spec:
          selector: {matchLabels: {app: agent}}
          template: {metadata: {labels: {app: agent}}, spec: {containers: [{name: main, image: app}]}}
      - apiVersion: batch/v1
        kind: Job
        metadata: {name: once}
        spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: app}]}}}
  - expect: {container: {state: running}}
    count: 6
    for: 30s
  - exit: {labels: {job-name: once}}
  - expect: {object: {kind: Job, status: {succeeded: 1, conditions: {$contains: {type: Complete}}}}}
  - expect: {object: {kind: Pod}}
    count: 6
  - expect: {claim: {}}
    count: 3
  - expect: {event: {reason: SuccessfulDelete}}
    count: 0
