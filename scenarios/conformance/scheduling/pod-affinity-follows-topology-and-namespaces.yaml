apiVersion: fauxlet/v1
kind: Scenario
description: >
  Pod affinity spans the nodes of a topology domain and looks only at the pod's own namespace, unless it names or
  selects others. The first pod of a group that requires itself may start anywhere.
cluster: {nodes: [{name: n1, labels: {zone: a}}, {name: n2, labels: {zone: a}}, {name: n3}]}
steps:
  - apply: {apiVersion: v1, kind: Namespace, metadata: {name: data, labels: {tier: storage}}}
  - expect: {object: {kind: ServiceAccount, metadata: {name: default, namespace: data}}}
  - apply:
      - apiVersion: v1
        kind: Pod
        metadata: {name: db, namespace: data, labels: {app: db, tenant: red}}
        spec:
          nodeSelector: {kubernetes.io/hostname: n1}
          containers: [{name: main, image: app}]
  - expect: {object: {kind: Pod, metadata: {name: db}, spec: {nodeName: n1}}}
  - apply:
      - apiVersion: v1
        kind: Pod
        metadata: {name: own-namespace}
        spec:
          affinity:
            podAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                - topologyKey: zone
                  labelSelector: {matchLabels: {app: db}}
          containers: [{name: main, image: app}]
      - apiVersion: v1
        kind: Pod
        metadata: {name: named}
        spec:
          nodeSelector: {kubernetes.io/hostname: n2}
          affinity:
            podAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                - topologyKey: zone
                  labelSelector: {matchLabels: {app: db}}
                  namespaces: [data]
          containers: [{name: main, image: app}]
      - apiVersion: v1
        kind: Pod
        metadata: {name: selected}
        spec:
          affinity:
            podAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                - topologyKey: zone
                  labelSelector: {matchLabels: {app: db}}
                  namespaceSelector: {matchLabels: {tier: storage}}
          containers: [{name: main, image: app}]
      - apiVersion: v1
        kind: Pod
        metadata: {name: shy}
        spec:
          affinity:
            podAntiAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                - topologyKey: zone
                  labelSelector: {matchLabels: {app: db}}
                  namespaceSelector: {}
          containers: [{name: main, image: app}]
      - apiVersion: v1
        kind: Pod
        metadata: {name: other-tenant, labels: {tenant: blue}}
        spec:
          affinity:
            podAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                - topologyKey: zone
                  labelSelector: {matchLabels: {app: db}}
                  namespaces: [data]
                  matchLabelKeys: [tenant]
          containers: [{name: main, image: app}]
      - apiVersion: v1
        kind: Pod
        metadata: {name: same-tenant, labels: {tenant: red}}
        spec:
          nodeSelector: {zone: a}
          affinity:
            podAntiAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                - topologyKey: zone
                  labelSelector: {matchLabels: {app: db}}
                  namespaces: [data]
                  mismatchLabelKeys: [tenant]
          containers: [{name: main, image: app}]
  - expect: {object: {kind: Pod, metadata: {name: named}, spec: {nodeName: n2}}}
  - expect: {object: {kind: Pod, metadata: {name: selected}, spec: {nodeName: {$anyOf: [n1, n2]}}}}
  - name: a node without the topology key has no neighbours
    expect: {object: {kind: Pod, metadata: {name: shy}, spec: {nodeName: n3}}}
  - expect: {object: {kind: Pod, metadata: {name: same-tenant}, spec: {nodeName: {$anyOf: [n1, n2]}}}}
  - expect:
      object:
        kind: Pod
        metadata: {name: other-tenant}
        status: {conditions: [{reason: Unschedulable, message: {$contains: "3 node(s) didn't match pod affinity rules"}}]}
  - expect:
      object:
        kind: Pod
        metadata: {name: own-namespace}
        status:
          conditions:
            - reason: Unschedulable
              message: >-
                0/3 nodes are available: 3 node(s) didn't match pod affinity rules. no new claims to deallocate,
                preemption: 0/3 nodes are available: 3 Preemption is not helpful for scheduling.
  - name: it is the first of its group, and what the waiting pod requires
    apply:
      - apiVersion: v1
        kind: Pod
        metadata: {name: founder, labels: {app: db}}
        spec:
          affinity:
            podAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                - topologyKey: zone
                  labelSelector: {matchLabels: {app: db}}
          containers: [{name: main, image: app}]
  - expect: {object: {kind: Pod, metadata: {name: founder}, spec: {nodeName: {$anyOf: [n1, n2]}}}}
  - expect: {object: {kind: Pod, metadata: {name: own-namespace}, spec: {nodeName: {$anyOf: [n1, n2]}}}}
