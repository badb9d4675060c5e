apiVersion: fauxlet/v1
kind: Scenario
name: invalid-daemon-set-stops-nothing-else
description: >-
  A DaemonSet that the API server refuses is reported, and the Module's status and DeviceClasses are still kept.
cluster:
  nodes: [{name: n1, labels: {acme: present}}]
steps:
  - install: module-operator
  - apply:
      apiVersion: kmm.sigs.x-k8s.io/v1beta1
      kind: Module
      metadata: {name: gpu}
      spec:
        selector: {}
        dra:
          driverName: gpu.example.com
          deviceClasses: [{name: gpu.example.com}]
          container: {image: example.com/gpu-driver:1, volumeMounts: [{name: missing, mountPath: /data}]}
  - expect: {event: {about: module/gpu, reason: WriteRefused, message: {$contains: missing}}}
  - expect: {object: {kind: DeviceClass}}
  - expect: {object: {kind: Module, status: {dra: {desiredNumber: 1, availableNumber: null}}}}
  - patch: {kind: Module, metadata: {name: gpu}, spec: {dra: {volumes: [{name: missing, emptyDir: {}}]}}}
  - expect: {daemonSet: {ready: 1}}
