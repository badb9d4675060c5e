apiVersion: fauxlet/v1
kind: Scenario
description: An inert Job or pod that Helm waits for finishes. Any other does so only if `programs` says so.
chaos: false
programs:
  failing: {exits: {code: 3, after: 1m}}
  stuck: {exits: false}
steps:
  - apply:
      - apiVersion: batch/v1
        kind: Job
        metadata: {name: hook, annotations: &hook {helm.sh/hook: pre-install}}
        spec: {template: {spec: &once {restartPolicy: Never, containers: [{name: main, image: app}]}}}
      - {apiVersion: v1, kind: Pod, metadata: {name: test, annotations: *hook}, spec: *once}
      - {apiVersion: v1, kind: Pod, metadata: {name: plain}, spec: *once}
      - {apiVersion: v1, kind: Pod, metadata: {name: stuck, annotations: *hook}, spec: {<<: *once, containers: [{name: main, image: stuck}]}}
      - {apiVersion: v1, kind: Pod, metadata: {name: failing}, spec: {<<: *once, containers: [{name: main, image: failing}]}}
  - expect: {object: {kind: Job, status: {succeeded: 1}}}
  - expect: {container: {pod: test, exitCode: 0}}
  - {expect: {container: {pod: failing, state: running}}, for: 30s}
  - expect: {container: {pod: failing, exitCode: 3}}
  - {expect: {container: {state: running}}, count: 2, for: 10m}
