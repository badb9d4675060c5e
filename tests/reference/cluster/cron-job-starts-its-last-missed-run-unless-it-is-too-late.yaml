apiVersion: fauxlet/v1
kind: Scenario
description: Of many missed runs only the last is started, with its time in the CronJob's zone, and none past the starting deadline.
steps:
  - apply:
      - apiVersion: batch/v1
        kind: CronJob
        metadata: {name: patient}
        spec:
          schedule: 0 9 1 7 *
          timeZone: Asia/Kolkata
          jobTemplate: &job {spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: app}]}}}}
      - {apiVersion: batch/v1, kind: CronJob, metadata: {name: strict}, spec: {schedule: 0 9 1 7 *, startingDeadlineSeconds: 60, jobTemplate: *job}}
  - {patch: {kind: CronJob, metadata: {name: strict}, status: {lastScheduleTime: "1900-07-01T00:00:00Z"}}, subresource: status}
  - {patch: {kind: CronJob, metadata: {name: patient}, status: {lastScheduleTime: "1900-07-01T00:00:00Z"}}, subresource: status}
  - expect: {object: {kind: CronJob, metadata: {name: patient}, status: {lastScheduleTime: {$matches: "07-01T03:30:00Z$"}}}}
  - expect: {object: {kind: Job, metadata: {annotations: {batch.kubernetes.io/cronjob-scheduled-timestamp: {$matches: "07-01T09:00:00.05:30$"}}}}}
  - {expect: {object: {kind: Job}}, count: 1, for: 3s}
