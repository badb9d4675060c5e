apiVersion: fauxlet/v1
kind: Scenario
description: A kubelet drops a device plugin whose ListAndWatch has returned.
steps:
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: plugin}
      spec:
        volumes: [{name: k, hostPath: {path: /var/lib/kubelet}}, {name: nri, hostPath: {path: /var/run/nri}}]
        containers: [{name: plugin, image: plugins, args: [stream-ends], volumeMounts: [{name: k, mountPath: /var/lib/kubelet}, {name: nri, mountPath: /var/run/nri}]}]
  - expect: {container: {pod: plugin, log: {$contains: "stream ended"}}}
    within: 10s
  - expect: {object: {kind: Node, status: {allocatable: {example.com/stream-ends: "0"}}}}
    within: 10s
