apiVersion: fauxlet/v1
kind: Scenario
description: >
  A rollout moves to the next node only when the new pod has been ready for minReadySeconds. Revisions beyond the
  limit go, a relabelled pod is released and replaced, and a change outside the template replaces nothing.
cluster: {nodes: 2}
steps:
  - apply:
      apiVersion: apps/v1
      kind: DaemonSet
      metadata: {name: agent, annotations: {example.com/cause: first}}
      spec:
        revisionHistoryLimit: 1
        updateStrategy: {rollingUpdate: {maxUnavailable: 10%}}
        selector: {matchLabels: {app: agent}}
        template: {metadata: {labels: {app: agent, rev: a}}, spec: {containers: [{name: main, image: app}]}}
  - expect: {object: {kind: DaemonSet, status: {numberAvailable: 2, collisionCount: null}}}
  - expect:
      object:
        kind: ControllerRevision
        metadata:
          name: {$matches: "^agent-[4-9b-f]+$"}
          labels: {app: agent, rev: a, controller-revision-hash: {$not: null}}
          annotations: {example.com/cause: first, deprecated.daemonset.template.generation: "1"}
        revision: 1
  - patch: {kind: DaemonSet, metadata: {name: agent}, spec: {template: {metadata: {labels: {rev: b}}}}}
  - expect: {object: {kind: DaemonSet, status: {observedGeneration: 2, updatedNumberScheduled: 2, numberAvailable: 2}}}
  - patch: {kind: DaemonSet, metadata: {name: agent}, spec: {minReadySeconds: 8}}
  - expect: {object: {kind: DaemonSet, status: {observedGeneration: 3, updatedNumberScheduled: 2, numberReady: 2}}}
  - wait: 9s
  - patch: {kind: DaemonSet, metadata: {name: agent}, spec: {template: {metadata: {labels: {rev: c}}}}}
  - expect: {object: {kind: DaemonSet, status: {updatedNumberScheduled: 1, numberReady: 2, numberAvailable: 1}}}
    for: 3s
  - expect: {object: {kind: DaemonSet, status: {updatedNumberScheduled: 2, numberAvailable: 2}}}
  - expect: {object: {kind: Pod, metadata: {generateName: agent-, labels: {pod-template-generation: "3"}}}}
    count: 2
  - expect: {object: {kind: ControllerRevision}}
    count: 2
  - expect: {object: {kind: ControllerRevision, revision: 1}}
    count: 0
  - delete: daemonset/agent
  - apply:
      - apiVersion: v1
        kind: Pod
        metadata: {name: once, labels: {app: probe}}
        spec: {nodeName: n1, restartPolicy: Never, containers: [{name: main, image: app}]}
      - apiVersion: v1
        kind: Pod
        metadata: {name: leaver, labels: {app: probe}}
        spec: {nodeName: n2, containers: [{name: main, image: app}]}
      - apiVersion: apps/v1
        kind: DaemonSet
        metadata: {name: probe}
        spec:
          updateStrategy: {type: OnDelete}
          selector: {matchLabels: {app: probe}}
          template: {metadata: {labels: {app: probe}}, spec: {containers: [{name: main, image: app}]}}
  - expect: {daemonSet: {name: probe, nodes: [n1, n2], ready: 2}}
  - exit: {pod: once}
  - expect: {event: {about: daemonset/probe, type: Normal, reason: SucceededDaemonPod, message: {$contains: default/once on node n1}}}
  - patch: {kind: Pod, metadata: {name: leaver, labels: {app: debug}}}
  - expect: {object: {kind: DaemonSet, status: {updatedNumberScheduled: 2, numberReady: 2}}}
  - expect: {object: {kind: Pod, metadata: {name: leaver, ownerReferences: [], deletionTimestamp: null}}}
