apiVersion: fauxlet/v1
kind: Scenario
description: >
  A kubelet refuses another operating system, an unsafe sysctl and an extended resource that is used up, and makes
  room for a critical pod. A restarted one admits its pods anew, and stops one whose label has gone.
cluster:
  nodes: [{name: n1, labels: {disk: ssd}}]
steps:
  - patch: {kind: Node, metadata: {name: n1}, status: {capacity: {example.com/dongle: "2"}}}
    subresource: status
  - expect: {object: {kind: Node, status: {allocatable: {example.com/dongle: "2"}}}}
  - apply:
      - apiVersion: v1
        kind: Pod
        metadata: {name: holder}
        spec: {nodeName: n1, containers: [{name: main, image: app, resources: {limits: {example.com/dongle: 2}}}]}
      - apiVersion: v1
        kind: Pod
        metadata: {name: picky}
        spec: {nodeSelector: {disk: ssd}, containers: [{name: main, image: app}]}
      - apiVersion: v1
        kind: Pod
        metadata: {name: foreigner}
        spec: {nodeName: n1, os: {name: windows}, containers: [{name: main, image: app}]}
      - apiVersion: v1
        kind: Pod
        metadata: {name: tuner}
        spec: {securityContext: {sysctls: [{name: net.core.somaxconn, value: "1024"}]}, containers: [{name: main, image: app}]}
      - apiVersion: v1
        kind: Pod
        metadata: {name: latecomer}
        spec: {nodeName: n1, containers: [{name: main, image: app, resources: {limits: {example.com/dongle: 1}}}]}
  - expect: {object: {kind: Pod, metadata: {name: foreigner}, status: {phase: Failed, reason: PodOSNotSupported}}}
  - expect: {object: {kind: Pod, metadata: {name: tuner}, status: {phase: Failed, reason: SysctlForbidden}}}
  - expect:
      object:
        kind: Pod
        metadata: {name: latecomer}
        status:
          phase: Failed
          reason: OutOfexample.com/dongle
          message: "Pod was rejected: Node didn't have enough resource: example.com/dongle, requested: 1, used: 2, capacity: 2"
          startTime: {$not: null}
          containerStatuses: []
          conditions: []
    within: 20s
  - expect: {container: {state: running}}
    count: 2
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: vital}
      spec:
        nodeName: n1
        priorityClassName: system-node-critical
        containers: [{name: main, image: app, resources: {limits: {example.com/dongle: 1}}}]
  - expect: {container: {pod: vital, state: running}}
  - expect:
      object:
        kind: Pod
        metadata: {name: holder}
        status: {phase: Succeeded, conditions: {$contains: {type: DisruptionTarget, reason: TerminationByKubelet}}}
    within: 20s
  - patch: {kind: Node, metadata: {name: n1, labels: {disk: null}}}
  - expect: {container: {pod: picky, state: running}}
    for: 2s
  - restart: kubelet/n1
  - expect: {event: {about: pod/picky, type: Warning, reason: NodeAffinity}}
    within: 20s
  - name: its container exits cleanly, and that decides the phase
    expect: {object: {kind: Pod, metadata: {name: picky}, status: {phase: Succeeded, reason: null}}}
    within: 20s
  - expect: {object: {kind: Node, status: {allocatable: {example.com/dongle: "2"}}}}
    within: 20s
  - expect: {container: {pod: vital, state: running, restarts: 0}}
    for: 3s
  - delete: pod/latecomer
  - expect: {object: {kind: Pod, metadata: {name: latecomer}}}
    count: 0
