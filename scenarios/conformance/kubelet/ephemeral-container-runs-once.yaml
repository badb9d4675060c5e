apiVersion: fauxlet/v1
kind: Scenario
description: An ephemeral container runs once, and its failure is not the pod's.
steps:
  - apply:
      - apiVersion: v1
        kind: Pod
        metadata: {name: web}
        spec: {restartPolicy: Never, containers: [{name: main, image: "app:1"}, {name: other, image: "app:1"}]}
  - expect: {container: {state: running}}
    count: 2
  - patch: {kind: Pod, metadata: {name: web}, spec: {ephemeralContainers: [{name: debug, image: app}]}}
    subresource: ephemeralcontainers
  - expect: {object: {kind: Pod, status: {ephemeralContainerStatuses: [{name: debug, ready: false, state: {running: {}}}]}}}
    within: 20s
  - exit: {pod: web, container: debug, code: 1}
  - expect:
      object: {kind: Pod, status: {phase: Running, ephemeralContainerStatuses: [{restartCount: 0, state: {terminated: {exitCode: 1}}}]}}
    within: 20s
    for: 2s
