apiVersion: fauxlet/v1
kind: Scenario
name: dropping-the-loader-leaves-one-daemon-set
description: >-
  A versioned DRA Module loses its loader and gains it again. The kernel module is unloaded, and there is never a
  second DaemonSet or pod.
cluster:
  nodes:
    - {name: n1, labels: {acme: present, kmm.node.kubernetes.io/version-module.default.acme: v1}}
steps:
  - install: module-operator
  - apply: &versioned
      apiVersion: kmm.sigs.x-k8s.io/v1beta1
      kind: Module
      metadata: {name: acme}
      spec:
        selector: {acme: present}
        moduleLoader:
          container:
            version: v1
            modprobe: {moduleName: acme}
            kernelMappings: [{regexp: ".*", containerImage: "example.com/acme:v1"}]
        dra:
          driverName: acme.example.com
          container:
            image: example.com/acme-dra:1
            volumeMounts: [{name: device, mountPath: /dev/acme}]
          volumes: [{name: device, hostPath: {path: /dev/acme}}]
  - expect: &versionedDriverRuns
      daemonSet: {labels: {beta.kmm.node.kubernetes.io/version-schedule-pod.default.acme: v1}, nodes: [n1], ready: 1}
  - patch: {kind: Module, metadata: {name: acme}, spec: {moduleLoader: null}}
  - expect: {file: {node: n1, path: /proc/modules, text: ""}}
  - expect:
      daemonSet: {labels: {beta.kmm.node.kubernetes.io/version-schedule-pod.default.acme: null}, nodes: [n1], ready: 1}
  - {expect: {daemonSet: {}}, count: 1}
  - {expect: {container: {name: dra}}, count: 1}
  - apply: *versioned
  - expect: *versionedDriverRuns
  - {expect: {daemonSet: {}}, count: 1}
  - {expect: {container: {name: dra}}, count: 1}
