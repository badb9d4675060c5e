apiVersion: fauxlet/v1
kind: Scenario
description: A kubelet counts a device ID once.
steps:
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: plugin}
      spec:
        volumes: [{name: k, hostPath: {path: /var/lib/kubelet}}, {name: nri, hostPath: {path: /var/run/nri}}]
        containers: [{name: plugin, image: plugins, args: [same-ids], volumeMounts: [{name: k, mountPath: /var/lib/kubelet}, {name: nri, mountPath: /var/run/nri}]}]
  - expect: {object: {kind: Node, status: {allocatable: {example.com/same-ids: "1"}}}}
    within: 10s
