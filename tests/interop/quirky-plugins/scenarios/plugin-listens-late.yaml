apiVersion: fauxlet/v1
kind: Scenario
description: A kubelet waits up to 10 s for a registering plugin to listen.
steps:
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: plugin}
      spec:
        volumes: [{name: k, hostPath: {path: /var/lib/kubelet}}, {name: nri, hostPath: {path: /var/run/nri}}]
        containers: [{name: plugin, image: plugins, args: [listens-late], volumeMounts: [{name: k, mountPath: /var/lib/kubelet}, {name: nri, mountPath: /var/run/nri}]}]
  - expect: {object: {kind: Node, status: {allocatable: {example.com/listens-late: "2"}}}}
    within: 10s
