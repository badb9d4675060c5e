apiVersion: fauxlet/v1
kind: Scenario
description: >
  A failed pod is replaced after ten seconds. A failure policy ignores one exit code and fails the Job for another,
  and with OnFailure a container's restarts count against the limit. The empty claims give the pods' names.
steps:
  - apply:
      - {apiVersion: resource.k8s.io/v1, kind: ResourceClaim, metadata: {name: picky}, spec: {devices: {}}}
      - {apiVersion: resource.k8s.io/v1, kind: ResourceClaim, metadata: {name: stubborn}, spec: {devices: {}}}
      - apiVersion: batch/v1
        kind: Job
        metadata: {name: picky}
        spec:
          backoffLimit: 0
          podFailurePolicy:
            rules:
              - {action: Ignore, onExitCodes: {operator: In, values: [75]}}
              - {action: FailJob, onExitCodes: {containerName: main, operator: NotIn, values: [1]}}
          template:
            spec:
              restartPolicy: Never
              resourceClaims: [{name: tag, resourceClaimName: picky}]
              containers: [{name: main, image: app}]
      - apiVersion: batch/v1
        kind: Job
        metadata: {name: stubborn}
        spec:
          backoffLimit: 1
          template:
            spec:
              restartPolicy: OnFailure
              resourceClaims: [{name: tag, resourceClaimName: stubborn}]
              containers: [{name: main, image: app}]
  - expect: {object: {kind: Job, status: {ready: 1}}}
    count: 2
  - exit: {pod: "${{ resourceclaim/stubborn .status.reservedFor[0].name }}", code: 1}
  - exit: {pod: "${{ resourceclaim/picky .status.reservedFor[0].name }}", code: 75}
  - expect: {object: {kind: Job, metadata: {name: picky}, status: {active: null, failed: null, conditions: []}}}
    for: 3s
  - expect:
      object:
        kind: Job
        metadata: {name: stubborn}
        status: {failed: 1, conditions: {$contains: {type: Failed, reason: BackoffLimitExceeded}}}
  - expect: {container: {labels: {job-name: stubborn}}}
    count: 0
  - expect: {object: {kind: Job, metadata: {name: picky}, status: {ready: 1}}}
  - exit: {pod: "${{ resourceclaim/picky .status.reservedFor[0].name }}", code: 42}
  - expect:
      object:
        kind: Job
        metadata: {name: picky}
        status:
          failed: 1
          conditions:
            $contains:
              type: Failed
              reason: PodFailurePolicy
              message: {$matches: "^Container main for pod default/picky-.* failed with exit code 42 matching FailJob rule at index 1$"}
  - expect: {object: {kind: Pod, metadata: {finalizers: []}, status: {phase: Failed}}}
    count: 2
