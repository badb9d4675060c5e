apiVersion: fauxlet/v1
kind: Scenario
description: >
  An Indexed Job tells each pod its index and lists the ones that are done. A failed pod's
  index runs again. A success policy ends the Job early, and an index that fails too often is given up.
steps:
  - apply:
      - {apiVersion: resource.k8s.io/v1, kind: ResourceClaim, metadata: {name: tag}, spec: {devices: {}}}
      - apiVersion: batch/v1
        kind: Job
        metadata: {name: shard}
        spec:
          completionMode: Indexed
          completions: 5
          successPolicy: {rules: [{succeededIndexes: "1-4", succeededCount: 2}]}
          template:
            spec:
              restartPolicy: Never
              resourceClaims: [{name: tag, resourceClaimName: tag}]
              containers: [{name: main, image: app}]
  - expect: {container: {pod: {$matches: "^shard-0-[a-z0-9]{5}$"}, state: running, env: {JOB_COMPLETION_INDEX: "0"}}}
  - expect:
      object:
        kind: Pod
        metadata:
          labels: {batch.kubernetes.io/job-completion-index: "0"}
          annotations: {batch.kubernetes.io/job-completion-index: "0"}
        spec: {hostname: shard-0}
  - exit: {pod: "${{ resourceclaim/tag .status.reservedFor[0].name }}"}
  - expect: {object: {kind: Job, status: {succeeded: 1, completedIndexes: "0", ready: 1}}}
  - exit: {pod: "${{ resourceclaim/tag .status.reservedFor[0].name }}"}
  - expect: {object: {kind: Job, status: {succeeded: 2, completedIndexes: "0,1", ready: 1}}}
  - exit: {pod: "${{ resourceclaim/tag .status.reservedFor[0].name }}", code: 1}
  - expect: {object: {kind: Job, status: {failed: 1, ready: 1}}}
  - expect: {container: {state: running, env: {JOB_COMPLETION_INDEX: "2"}}}
  - patch: {kind: Job, metadata: {name: shard}, spec: {parallelism: 2}}
  - expect: {object: {kind: Job, status: {ready: 2}}}
  - exit: {pod: "${{ resourceclaim/tag .status.reservedFor[0].name }}"}
  - expect:
      object:
        kind: Job
        status:
          succeeded: 3
          failed: 1
          completedIndexes: "0-2"
          conditions:
            - {type: SuccessCriteriaMet, reason: SuccessPolicy}
            - {type: Complete, reason: SuccessPolicy, message: Matched rules at index 0}
  - expect: {event: {about: job/shard, reason: Completed, message: Job completed}}
  - expect: {object: {kind: Pod}}
    count: 4
  - delete: job/shard
  - apply:
      apiVersion: batch/v1
      kind: Job
      metadata: {name: sweep}
      spec:
        completionMode: Indexed
        completions: 3
        backoffLimitPerIndex: 1
        podFailurePolicy: {rules: [{action: FailIndex, onExitCodes: {operator: In, values: [42]}}]}
        template:
          spec:
            restartPolicy: Never
            resourceClaims: [{name: tag, resourceClaimName: tag}]
            containers: [{name: main, image: app}]
  - expect: {object: {kind: Job, status: {ready: 1, failedIndexes: ""}}}
  - exit: {pod: "${{ resourceclaim/tag .status.reservedFor[0].name }}", code: 42}
  - expect: {object: {kind: Job, status: {ready: 1, failed: 1, failedIndexes: "0"}}}
  - exit: {pod: "${{ resourceclaim/tag .status.reservedFor[0].name }}", code: 1}
  - expect:
      object:
        kind: Pod
        metadata:
          annotations: {batch.kubernetes.io/job-completion-index: "1", batch.kubernetes.io/job-index-failure-count: "1"}
        status: {phase: Running}
  - exit: {pod: "${{ resourceclaim/tag .status.reservedFor[0].name }}", code: 1}
  - expect: {object: {kind: Job, status: {ready: 1, failed: 3, failedIndexes: "0,1"}}}
  - exit: {pod: "${{ resourceclaim/tag .status.reservedFor[0].name }}"}
  - expect:
      object:
        kind: Job
        status:
          completedIndexes: "2"
          conditions: {$contains: {type: Failed, reason: FailedIndexes, message: Job has failed indexes}}
