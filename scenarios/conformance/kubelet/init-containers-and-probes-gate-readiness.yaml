apiVersion: fauxlet/v1
kind: Scenario
description: >
  A sidecar's startup probe holds back what follows it, a readiness probe holds back only readiness, and a
  readiness gate holds back only the Ready condition.
steps:
  - apply:
      - apiVersion: v1
        kind: Pod
        metadata: {name: staged}
        spec:
          initContainers:
            - {name: first, image: app}
            - name: proxy
              image: app
              restartPolicy: Always
              startupProbe: {exec: {command: ["true"]}, initialDelaySeconds: 7, periodSeconds: 1}
            - {name: last, image: app}
          containers:
            - name: main
              image: app:1
              readinessProbe: {exec: {command: ["true"]}, initialDelaySeconds: 5, periodSeconds: 1}
              livenessProbe: {exec: {command: ["true"]}, periodSeconds: 1}
      - apiVersion: v1
        kind: Pod
        metadata: {name: gated}
        spec:
          readinessGates: [{conditionType: example.com/warm}]
          containers: [{name: main, image: app}]
  - expect:
      object:
        kind: Pod
        metadata: {name: staged}
        status:
          phase: Pending
          podIP: {$not: null}
          initContainerStatuses:
            - {name: first, ready: true, started: false, state: {terminated: {reason: Completed}}}
            - {name: proxy, ready: false, started: false, state: {running: {}}}
            - {name: last, ready: false, state: {waiting: {reason: PodInitializing}}}
          conditions:
            - {type: PodScheduled, status: "True"}
            - {type: PodReadyToStartContainers, status: "True"}
            - {type: Initialized, status: "False", reason: ContainersNotInitialized, message: "containers with incomplete status: [proxy last]"}
            - {type: ContainersReady, status: "False", reason: ContainersNotReady, message: "containers with unready status: [proxy main]"}
            - {type: Ready, status: "False", reason: ContainersNotReady}
    for: 2s
  - expect: {container: {pod: staged, name: main, state: running, ready: false}}
    for: 2s
  - expect:
      object:
        kind: Pod
        metadata: {name: staged}
        status:
          phase: Running
          observedGeneration: 1
          containerStatuses: [{ready: true, started: true, image: "app:1", restartCount: 0}]
          conditions: {$contains: {type: Ready, status: "True", observedGeneration: 1}}
  - expect: {event: {about: pod/staged, reason: Pulled, message: 'Container image "app:1" already present on machine'}}
  - expect: {event: {about: pod/gated, reason: Pulling, message: 'Pulling image "app"'}}
  - expect: {event: {about: pod/gated, reason: Created, message: "Created container: main"}}
  - expect: {event: {about: pod/gated, reason: Started, message: Started container main}}
  - expect:
      object:
        kind: Pod
        metadata: {name: gated}
        status:
          containerStatuses: [{ready: true, image: "app:latest"}]
          conditions: {$contains: {type: Ready, status: "False", reason: ReadinessGatesNotReady, message: {$contains: does not exist}}}
  - patch: {kind: Pod, metadata: {name: gated}, status: {conditions: [{type: example.com/warm, status: "True"}]}}
    subresource: status
    type: strategic
  - expect: {object: {kind: Pod, metadata: {name: gated}, status: {conditions: {$contains: {type: Ready, status: "True"}}}}}
    within: 5s
  - name: a sidecar that exits makes its pod unready and leaves the others alone
    exit: {pod: staged, container: proxy}
  - expect:
      object:
        kind: Pod
        metadata: {name: staged}
        status: {phase: Running, conditions: {$contains: {type: Ready, message: "containers with unready status: [proxy]"}}}
  - expect: {container: {pod: staged, name: proxy, restarts: 1, ready: true}}
  - expect: {container: {pod: staged, restarts: 0}}
    count: 3
