apiVersion: fauxlet/v1
kind: Scenario
description: >
  Suspending a Job deletes its pods without counting them as failed. Its deadline fails the pods that still run, and
  its time to live then removes it.
steps:
  - apply:
      apiVersion: batch/v1
      kind: Job
      metadata: {name: nightly}
      spec:
        suspend: true
        parallelism: 2
        template: {spec: {restartPolicy: Never, containers: [{name: main, image: app}]}}
  - expect:
      object:
        kind: Job
        status:
          startTime: null
          ready: 0
          terminating: 0
          uncountedTerminatedPods: {$length: 0}
          conditions: [{type: Suspended, status: "True", reason: JobSuspended, message: Job suspended}]
  - expect: {event: {about: job/nightly, type: Normal, reason: Suspended, message: Job suspended}}
  - patch: {kind: Job, metadata: {name: nightly}, spec: {suspend: false}}
  - expect:
      object:
        kind: Job
        status: {active: 2, ready: 2, startTime: {$not: null}, conditions: [{type: Suspended, status: "False", reason: JobResumed}]}
  - expect: {event: {about: job/nightly, reason: Resumed, message: Job resumed}}
  - patch: {kind: Job, metadata: {name: nightly}, spec: {suspend: true}}
  - expect: {object: {kind: Pod}}
    count: 0
  - expect: {object: {kind: Job, status: {active: null, failed: null, terminating: 0, startTime: {$not: null}}}}
    for: 1s
  - patch: {kind: Job, metadata: {name: nightly}, spec: {suspend: false, activeDeadlineSeconds: 8}}
  - expect: {object: {kind: Job, status: {active: 2}}}
    for: 3s
  - expect:
      object:
        kind: Job
        status:
          failed: 2
          active: null
          conditions:
            - {type: Suspended}
            - {type: FailureTarget, reason: DeadlineExceeded}
            - {type: Failed, reason: DeadlineExceeded, message: Job was active longer than specified deadline}
  - expect: {event: {about: job/nightly, type: Warning, reason: DeadlineExceeded}}
  - expect: {object: {kind: Pod}}
    count: 0
  - patch: {kind: Job, metadata: {name: nightly}, spec: {ttlSecondsAfterFinished: 3}}
  - expect: {object: {kind: Job}}
    count: 0
