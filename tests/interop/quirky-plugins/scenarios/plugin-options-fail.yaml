apiVersion: fauxlet/v1
kind: Scenario
description: Register fails when GetDevicePluginOptions does.
steps:
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: plugin}
      spec:
        volumes: [{name: k, hostPath: {path: /var/lib/kubelet}}, {name: nri, hostPath: {path: /var/run/nri}}]
        containers: [{name: plugin, image: plugins, args: [options-fail], volumeMounts: [{name: k, mountPath: /var/lib/kubelet}, {name: nri, mountPath: /var/run/nri}]}]
  - expect: {container: {pod: plugin, log: {$contains: "failed to get device plugin options"}}}
    within: 10s
