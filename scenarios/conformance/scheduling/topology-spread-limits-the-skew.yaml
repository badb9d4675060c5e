apiVersion: fauxlet/v1
kind: Scenario
description: >
  A pod goes only where its zone stays within maxSkew of the emptiest. A zone that the pod cannot enter counts as
  the emptiest unless a policy leaves it out, and too few zones count as an empty one.
cluster:
  nodes:
    - {name: n1, labels: {zone: a}}
    - {name: n2, labels: {zone: b}, taints: [{key: example.com/closed, effect: NoSchedule}]}
    - {name: n3}
steps:
  - apply:
      - apiVersion: v1
        kind: Pod
        metadata: {name: first, labels: {app: web}}
        spec:
          topologySpreadConstraints:
            - topologyKey: zone
              maxSkew: 1
              whenUnsatisfiable: DoNotSchedule
              labelSelector: {matchLabels: {app: web}}
          containers: [{name: main, image: app}]
  - expect: {object: {kind: Pod, metadata: {name: first}, spec: {nodeName: n1}}}
  - name: the tainted zone still counts as empty
    apply:
      - apiVersion: v1
        kind: Pod
        metadata: {name: second, labels: {app: web}}
        spec:
          topologySpreadConstraints:
            - topologyKey: zone
              maxSkew: 1
              whenUnsatisfiable: DoNotSchedule
              labelSelector: {matchLabels: {app: web}}
          containers: [{name: main, image: app}]
  - expect:
      object:
        kind: Pod
        metadata: {name: second}
        status:
          conditions:
            - reason: Unschedulable
              message: >-
                0/3 nodes are available: 1 node(s) didn't match pod topology spread constraints, 1 node(s) didn't
                match pod topology spread constraints (missing required label), 1 node(s) had untolerated taint(s).
                no new claims to deallocate, preemption: 0/3 nodes are available: 1 No preemption victims found for
                incoming pod, 2 Preemption is not helpful for scheduling.
  - apply:
      - apiVersion: v1
        kind: Pod
        metadata: {name: honours-taints, labels: {app: web}}
        spec:
          topologySpreadConstraints:
            - topologyKey: zone
              maxSkew: 1
              whenUnsatisfiable: DoNotSchedule
              labelSelector: {matchLabels: {app: web}}
              nodeTaintsPolicy: Honor
          containers: [{name: main, image: app}]
      - apiVersion: v1
        kind: Pod
        metadata: {name: too-few-zones, labels: {app: web}}
        spec:
          topologySpreadConstraints:
            - topologyKey: zone
              maxSkew: 1
              whenUnsatisfiable: DoNotSchedule
              labelSelector: {matchLabels: {app: web}}
              nodeTaintsPolicy: Honor
              minDomains: 2
          containers: [{name: main, image: app}]
      - apiVersion: v1
        kind: Pod
        metadata: {name: own-zone, labels: {app: web}}
        spec:
          nodeSelector: {zone: a}
          topologySpreadConstraints:
            - topologyKey: zone
              maxSkew: 1
              whenUnsatisfiable: DoNotSchedule
              labelSelector: {matchLabels: {app: web}}
          containers: [{name: main, image: app}]
      - apiVersion: v1
        kind: Pod
        metadata: {name: all-zones, labels: {app: web}}
        spec:
          nodeSelector: {zone: a}
          topologySpreadConstraints:
            - topologyKey: zone
              maxSkew: 1
              whenUnsatisfiable: DoNotSchedule
              labelSelector: {matchLabels: {app: web}}
              nodeAffinityPolicy: Ignore
          containers: [{name: main, image: app}]
      - apiVersion: v1
        kind: Pod
        metadata: {name: next-version, labels: {app: web, version: two}}
        spec:
          topologySpreadConstraints:
            - topologyKey: zone
              maxSkew: 1
              whenUnsatisfiable: DoNotSchedule
              labelSelector: {matchLabels: {app: web}}
              matchLabelKeys: [version]
          containers: [{name: main, image: app}]
  - expect: {object: {kind: Pod, metadata: {name: honours-taints}, spec: {nodeName: n1}}}
  - expect: {object: {kind: Pod, metadata: {name: own-zone}, spec: {nodeName: n1}}}
  - expect: {object: {kind: Pod, metadata: {name: next-version}, spec: {nodeName: n1}}}
  - expect:
      object:
        kind: Pod
        metadata: {name: too-few-zones}
        status: {conditions: [{reason: Unschedulable, message: {$contains: "topology spread constraints, "}}]}
  - expect:
      object:
        kind: Pod
        metadata: {name: all-zones}
        status: {conditions: [{reason: Unschedulable, message: {$contains: "topology spread constraints"}}]}
  - patch: {kind: Node, metadata: {name: n2}, spec: {taints: []}}
  - expect: {object: {kind: Pod, metadata: {name: second}, spec: {nodeName: n2}}}
  - expect: {object: {kind: Pod, metadata: {name: too-few-zones}, spec: {nodeName: n2}}}
  - expect: {object: {kind: Pod, metadata: {name: all-zones}, spec: {nodeName: null}}}
    for: 2s
