apiVersion: fauxlet/v1
kind: Scenario
name: upgrade-goes-one-node-at-a-time
description: >-
  On a node that the administrator moves to the new version: old plugin gone, unload, load, new plugin. The old
  DaemonSet is collected only after the last node has moved. The dot in the Module's name is no obstacle.
cluster:
  nodes:
    - {name: n1, labels: {kmm.node.kubernetes.io/version-module.default.acme.io: v1}}
    - {name: n2, labels: {kmm.node.kubernetes.io/version-module.default.acme.io: v1}}
    - {name: unlabelled}
always:
  - {container: {name: worker, log: {$contains: is in use}}, count: 0}
steps:
  - install: module-operator
  - apply:
      apiVersion: kmm.sigs.x-k8s.io/v1beta1
      kind: Module
      metadata: {name: acme.io}
      spec:
        selector: {}
        moduleLoader:
          container:
            version: v1
            containerImage: example.com/acme:v1
            modprobe: {moduleName: acme, parameters: [release=1]}
            kernelMappings: [{regexp: ".*", containerImage: ""}]
        devicePlugin:
          container:
            image: example.com/acme-plugin:1
            volumeMounts: [{name: device, mountPath: /dev/acme}]
          volumes: [{name: device, hostPath: {path: /dev/acme, type: CharDevice}}]
  - expect: {daemonSet: {nodes: [n1, n2], ready: 2}}
  - patch:
      kind: Module
      metadata: {name: acme.io}
      spec:
        moduleLoader:
          container: {version: v2, containerImage: example.com/acme:v2, modprobe: {parameters: [release=2]}}
  - name: nothing moves by itself
    expect: {daemonSet: {nodes: [n1, n2], ready: 2}}
    for: 1m
  - patch: {kind: Node, metadata: {name: n1, labels: {kmm.node.kubernetes.io/version-module.default.acme.io: v2}}}
  - expect: {daemonSet: {labels: {beta.kmm.node.kubernetes.io/version-schedule-pod.default.acme.io: v2}, nodes: [n1]}}
  - name: the new module was loaded before its plugin came
    expect: {file: {node: n1, path: /sys/module/acme/parameters/release, text: "2\n"}}
    within: 0s
  - expect:
      object: {kind: Node, metadata: {name: n1, labels: {kmm.node.kubernetes.io/default.acme.io.version.ready: v2}}}
  - expect: {daemonSet: {labels: {beta.kmm.node.kubernetes.io/version-schedule-pod.default.acme.io: v1}, nodes: [n2]}}
    for: 1m
  - expect: {file: {node: n2, path: /sys/module/acme/parameters/release, text: "1\n"}}
  - patch: {kind: Node, metadata: {name: n2, labels: {kmm.node.kubernetes.io/version-module.default.acme.io: v2}}}
  - expect:
      daemonSet: {labels: {beta.kmm.node.kubernetes.io/version-schedule-pod.default.acme.io: v2}, nodes: [n1, n2], ready: 2}
  - {expect: {daemonSet: {}}, count: 1}
  - {expect: {file: {node: unlabelled, path: /proc/modules}}, count: 0}
