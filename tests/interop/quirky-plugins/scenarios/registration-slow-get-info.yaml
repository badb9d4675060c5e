apiVersion: fauxlet/v1
kind: Scenario
description: A kubelet gives GetInfo one second.
steps:
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: plugin}
      spec:
        volumes: [{name: k, hostPath: {path: /var/lib/kubelet}}, {name: nri, hostPath: {path: /var/run/nri}}]
        containers: [{name: plugin, image: plugins, args: [health-slow-info], volumeMounts: [{name: k, mountPath: /var/lib/kubelet}, {name: nri, mountPath: /var/run/nri}]}]
  - wait: 5s
  - expect: {container: {pod: plugin, log: {$contains: registered true}}}
    count: 0
    within: 1s
