apiVersion: fauxlet/v1
kind: Scenario
name: module-in-use-cannot-be-unloaded
description: While some other pod holds the module's device the unloader fails and the Module stays; then it goes.
cluster:
  nodes: [{name: n1, labels: {acme: present}}]
chaos: false # a reboot unloads the module that the pod is meant to hold
steps:
  - install: module-operator
  - apply: manifests/loader.yaml
  - expect: {object: {kind: Module, status: {moduleLoader: {availableNumber: 1}}}}
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: user}
      spec:
        containers: [{name: main, image: example.com/user:1, volumeMounts: [{name: device, mountPath: /dev/acme}]}]
        volumes: [{name: device, hostPath: {path: /dev/acme, type: CharDevice}}]
  - expect: {container: {pod: user, state: running}}
  - delete: module/acme
  - expect: {container: {name: worker, log: {$contains: Module acme is in use}}}
  - {expect: {object: {kind: Module}}, for: 30s}
  - delete: pod/user
  - {expect: {object: {kind: Module}}, count: 0}
  - expect: {file: {node: n1, path: /proc/modules, text: ""}}
