apiVersion: fauxlet/v1
kind: Scenario
description: >
  A preStop hook keeps a deleted pod and its claim, but only for the grace period. The last status tells how each
  container ended, even one that never began. A pod past its deadline fails.
drivers:
  - {name: gpu.example.com, devices: 1}
steps:
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: gpu}
        spec: {devices: {requests: [{name: one, exactly: {deviceClassName: gpu.example.com}}]}}
      - apiVersion: v1
        kind: Pod
        metadata: {name: drainer, finalizers: [example.com/keep]}
        spec:
          resourceClaims: [{name: gpu, resourceClaimName: gpu}]
          initContainers: [{name: proxy, image: app, restartPolicy: Always}]
          containers: [{name: main, image: app, resources: {claims: [{name: gpu}]}, lifecycle: {preStop: {sleep: {seconds: 25}}}}]
      - apiVersion: v1
        kind: Pod
        metadata: {name: unborn, finalizers: [example.com/keep]}
        spec:
          volumes: [{name: conf, secret: {secretName: absent}}]
          initContainers: [{name: first, image: app}, {name: second, image: app}]
          containers: [{name: main, image: app, volumeMounts: [{name: conf, mountPath: /conf}]}]
      - apiVersion: v1
        kind: Pod
        metadata: {name: overdue}
        spec:
          activeDeadlineSeconds: 5
          containers: [{name: main, image: app}]
      - apiVersion: v1
        kind: Pod
        metadata: {name: slow-starter}
        spec:
          containers:
            - {name: hooked, image: app, lifecycle: {postStart: {sleep: {seconds: 8}}}}
            - {name: next, image: app}
  - expect: {container: {name: hooked, created: true, state: waiting, reason: ContainerCreating}}
  - expect: {container: {name: next, created: false}}
    for: 3s
  - expect: {container: {pod: drainer, name: main, state: running}}
  - delete: pod/drainer
    gracePeriod: 6
  - expect: {event: {about: pod/drainer, reason: Killing}}
    count: 2
  - expect: {call: {method: NodeUnprepareResources}}
    count: 0
    for: 2s
  - expect: {container: {pod: drainer, state: running, ready: true}}
    count: 2
  - expect:
      object:
        kind: Pod
        metadata: {name: drainer, deletionGracePeriodSeconds: 0}
        status:
          phase: Succeeded
          podIP: {$not: null}
          initContainerStatuses: [{ready: false, started: false, state: {terminated: {exitCode: 0}}}]
          containerStatuses: [{ready: false, state: {terminated: {exitCode: 0, reason: Completed}}}]
          conditions:
            - {type: PodScheduled, status: "True"}
            - {type: PodReadyToStartContainers, status: "False"}
            - {type: Initialized, status: "True", reason: PodCompleted}
            - {type: ContainersReady, status: "False", reason: PodCompleted}
            - {type: Ready, status: "False", reason: PodCompleted}
    within: 15s
  - expect: {claim: {name: gpu, allocated: false}}
  - expect:
      event: {about: pod/unborn, reason: FailedMount, message: 'MountVolume.SetUp failed for volume "conf" : secret "absent" not found'}
  - delete: pod/unborn
  - expect:
      object:
        kind: Pod
        metadata: {name: unborn}
        status:
          phase: Failed
          initContainerStatuses:
            - {name: first, state: {terminated: {exitCode: 137, reason: ContainerStatusUnknown}}}
            - {name: second, state: {waiting: {reason: PodInitializing}}}
          containerStatuses: [{state: {waiting: {reason: PodInitializing}}}]
          conditions: {$contains: {type: Ready, reason: ContainersNotReady}}
    within: 15s
  - expect:
      object:
        kind: Pod
        metadata: {name: overdue}
        status:
          phase: Failed
          reason: DeadlineExceeded
          containerStatuses: [{state: {terminated: {exitCode: 0}}}]
          conditions: {$contains: {type: Ready, reason: PodFailed}}
  - expect: {event: {about: pod/overdue, type: Normal, reason: DeadlineExceeded}}
  - expect: {container: {pod: slow-starter, state: running}}
    count: 2
