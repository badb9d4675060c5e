apiVersion: fauxlet/v1
kind: Scenario
description: A plugin that registers through kubelet.sock offers its healthy devices, and registers again with a new kubelet.
programs: {plugin: {builtin: classic-plugin}}
steps:
  - apply:
      - apiVersion: v1
        kind: Pod
        metadata: {name: plugin}
        spec:
          volumes: [{name: plugins, hostPath: {path: /var/lib/kubelet/device-plugins, type: Directory}}]
          containers: [{name: main, image: plugin, volumeMounts: [{name: plugins, mountPath: /plugins}]}]
      - apiVersion: v1
        kind: Pod
        metadata: {name: user}
        spec: {containers: [{name: main, image: app, env: [{name: MODE, value: own}], resources: {limits: {example.com/fpga: 1}}}]}
  - expect: &offered {object: {kind: Node, status: {capacity: {example.com/fpga: "2"}, allocatable: {example.com/fpga: "1"}}}}
  - expect: {container: {pod: user, state: running, env: {DEVICES: good, MODE: own}, mounts: {/firmware: /lib/firmware}}}
  - restart: kubelet/n1
  - expect: {object: {kind: Node, status: {allocatable: {example.com/fpga: "0"}}}}
  - expect: *offered
  - exit: {pod: user, code: 1}
  - expect: {container: {pod: user, state: running, restarts: 1, env: {DEVICES: good}, mounts: {/firmware: /lib/firmware}}}
