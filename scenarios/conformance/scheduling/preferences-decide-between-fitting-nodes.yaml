apiVersion: fauxlet/v1
kind: Scenario
description: >
  Among the nodes that fit, the heavier preference wins, a PreferNoSchedule taint outweighs it, preferences between
  pods work in both directions, and a Deployment's pods spread by default.
cluster:
  nodes:
    - {name: n1, labels: {disk: hdd}}
    - {name: n2, labels: {disk: ssd}}
    - {name: n3, labels: {disk: nvme}, taints: [{key: example.com/costly, effect: PreferNoSchedule}]}
steps:
  - apply:
      - apiVersion: v1
        kind: Pod
        metadata: {name: weighs, labels: {app: cache}}
        spec:
          affinity:
            nodeAffinity:
              preferredDuringSchedulingIgnoredDuringExecution:
                - {weight: 10, preference: {matchExpressions: [{key: disk, operator: In, values: [hdd]}]}}
                - {weight: 40, preference: {matchExpressions: [{key: disk, operator: In, values: [ssd]}]}}
                - {weight: 100, preference: {matchExpressions: [{key: disk, operator: In, values: [nvme]}]}}
          containers: [{name: main, image: app}]
      - apiVersion: v1
        kind: Pod
        metadata: {name: tolerant}
        spec:
          tolerations: [{key: example.com/costly, operator: Exists}]
          affinity:
            nodeAffinity:
              preferredDuringSchedulingIgnoredDuringExecution:
                - {weight: 1, preference: {matchExpressions: [{key: disk, operator: In, values: [nvme]}]}}
          containers: [{name: main, image: app}]
  - expect: {object: {kind: Pod, metadata: {name: weighs}, spec: {nodeName: n2}}}
  - expect: {object: {kind: Pod, metadata: {name: tolerant}, spec: {nodeName: n3}}}
  - apply:
      - apiVersion: v1
        kind: Pod
        metadata: {name: follows}
        spec:
          affinity:
            podAffinity:
              preferredDuringSchedulingIgnoredDuringExecution:
                - weight: 1
                  podAffinityTerm: {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: cache}}}
          containers: [{name: main, image: app}]
      - apiVersion: v1
        kind: Pod
        metadata: {name: avoids}
        spec:
          affinity:
            podAntiAffinity:
              preferredDuringSchedulingIgnoredDuringExecution:
                - weight: 1
                  podAffinityTerm: {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: cache}}}
          containers: [{name: main, image: app}]
      - apiVersion: v1
        kind: Pod
        metadata: {name: host}
        spec:
          nodeSelector: {disk: ssd}
          affinity:
            podAffinity:
              preferredDuringSchedulingIgnoredDuringExecution:
                - weight: 1
                  podAffinityTerm: {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: guest}}}
          containers: [{name: main, image: app}]
  - expect: {object: {kind: Pod, metadata: {name: follows}, spec: {nodeName: n2}}}
  - expect: {object: {kind: Pod, metadata: {name: avoids}, spec: {nodeName: n1}}}
  - expect: {object: {kind: Pod, metadata: {name: host}, spec: {nodeName: n2}}}
  - name: the fuller node wins, since a pod there prefers this one
    apply:
      - apiVersion: v1
        kind: Pod
        metadata: {name: guest, labels: {app: guest}}
        spec:
          containers: [{name: main, image: app}]
  - expect: {object: {kind: Pod, metadata: {name: guest}, spec: {nodeName: n2}}}
  - apply:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        replicas: 0
        selector: {matchLabels: {app: web}}
        template: {metadata: {labels: {app: web}}, spec: {containers: [{name: main, image: app}]}}
  - name: pods spread only once the scheduler has seen their ReplicaSet
    expect: {object: {kind: ReplicaSet}}
    for: 1s
  - patch: {kind: Deployment, metadata: {name: web}, spec: {replicas: 2}}
  - expect: {container: {labels: {app: web}, node: n1}}
  - expect: {container: {labels: {app: web}, node: n2}}
