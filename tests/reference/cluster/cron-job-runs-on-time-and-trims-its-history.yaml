apiVersion: fauxlet/v1
kind: Scenario
description: An hourly CronJob starts a Job each hour, and keeps as many finished ones as its limit says.
programs:
  scan: {exits: true}
steps:
  - apply:
      apiVersion: batch/v1
      kind: CronJob
      metadata: {name: scan}
      spec:
        schedule: 30 * * * *
        successfulJobsHistoryLimit: 2
        jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: scan}]}}}}
  - wait: 4h
  - expect: {object: {kind: CronJob, status: {lastScheduleTime: "2026-01-01T03:30:00Z", lastSuccessfulTime: {$matches: "T03:30"}, active: null}}}
  - {expect: {object: {kind: Job}}, count: 2}
