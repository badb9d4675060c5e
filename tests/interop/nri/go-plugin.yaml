apiVersion: fauxlet/v1
kind: Scenario
description: A plugin on the NRI project's Go library synchronizes, adjusts and refuses containers. nri.sh supplies it.
cluster:
  nodes:
    - {name: n1, topology: {sockets: 1, cores: 4}}
steps:
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: early, annotations: {cpuset: "3"}}
      spec: {containers: [{name: main, image: app}]}
  - expect: {container: {pod: early, state: running}}
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: plugin}
      spec:
        containers:
          - {name: plugin, image: "example.com/nri:1", args: [plugin], volumeMounts: [{name: nri, mountPath: /var/run/nri}]}
        volumes: [{name: nri, hostPath: {path: /var/run/nri}}]
  - expect: {container: {pod: early, cpuset: "3"}}
  - apply:
      - apiVersion: v1
        kind: Pod
        metadata: {name: pinned, annotations: {cpuset: "1-2", padding: PADDING}}
        spec: {containers: [{name: main, image: app}]}
      - apiVersion: v1
        kind: Pod
        metadata: {name: unwanted, annotations: {refuse: not on this node}}
        spec: {containers: [{name: main, image: app}]}
  - expect: {container: {pod: pinned, state: running, cpuset: "1-2", env: {SEEN_AS: default/pinned/main}}}
  - expect: {container: {pod: unwanted, reason: CreateContainerError, message: {$contains: not on this node}}}
  - delete: pod/pinned
  - expect: {container: {name: plugin, restarts: 0, log: {$matches: "(?s)stopped pinned.*removed pinned"}}}
