apiVersion: fauxlet/v1
kind: Scenario
description: A plugin that asks for it chooses among the free devices, and is called before each start of their container.
programs: {plugin: {builtin: choosy-plugin}}
steps:
  - apply:
      - apiVersion: v1
        kind: Pod
        metadata: {name: plugin}
        spec:
          volumes: [{name: plugins, hostPath: {path: /var/lib/kubelet/device-plugins}}]
          containers: [{name: main, image: plugin, volumeMounts: [{name: plugins, mountPath: /plugins}]}]
      - apiVersion: v1
        kind: Pod
        metadata: {name: user}
        spec:
          initContainers: [{name: setup, image: app, resources: {limits: {example.com/fpga: 1}}}]
          containers: [{name: main, image: app, resources: {limits: {example.com/fpga: 2}}}]
  - expect: {container: {pod: user, name: setup, env: {DEVICES: d}}}
  - expect: {container: {pod: user, name: main, state: running, env: {DEVICES: "d,c"}}}
  - expect: {container: {pod: plugin, log: {$matches: '^choose with ;\s*choose with d;\s*reset d;\s*reset d,c;\s*$'}}}
  - node: {name: n1, files: {/var/lib/kubelet/device-plugins/broken: ""}}
  - exit: {pod: user, code: 1}
  - expect:
      container: {pod: user, reason: CreateContainerConfigError, message: {$matches: "PreStartContainer.*cannot reset"}}
  - node: {name: n1, files: {/var/lib/kubelet/device-plugins/broken: null}}
  - expect: {container: {pod: user, name: main, state: running, restarts: 1}}
  - delete: pod/plugin
  - expect: {object: {kind: Node, status: {allocatable: {example.com/fpga: "0"}}}}
  - exit: {pod: user, code: 1}
  - expect: {container: {pod: user, reason: CreateContainerConfigError, message: {$contains: has stopped}}}
