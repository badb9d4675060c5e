apiVersion: fauxlet/v1
kind: Scenario
name: device-classes-are-kept-but-never-taken-over
description: >-
  A Module's DeviceClasses are repaired and removed with their entries. Somebody else's is left alone, and reported.
cluster:
  nodes: [{name: n1, labels: {acme: present}}]
steps:
  - install: module-operator
  - apply: {apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: theirs}, spec: {}}
  - apply:
      apiVersion: kmm.sigs.x-k8s.io/v1beta1
      kind: Module
      metadata: {name: gpu}
      spec:
        selector: {}
        dra:
          driverName: gpu.example.com
          container: {image: example.com/gpu-driver:1}
          deviceClasses:
            - name: ours
              selectors: [{cel: {expression: "true"}}]
              config: [{opaque: {driver: gpu.example.com, parameters: {mode: fast}}}]
            - {name: theirs, selectors: [{cel: {expression: "false"}}]}
  - expect: &asDeclared
      object:
        kind: DeviceClass
        metadata: {name: ours, ownerReferences: [], labels: {kmm.node.kubernetes.io/module.namespace: default}}
        spec: {selectors: [{cel: {expression: "true"}}], config: [{opaque: {parameters: {mode: fast}}}]}
  - expect: {event: {about: module/gpu, type: Warning, reason: DeviceClassTaken}}
  - patch: {kind: DeviceClass, metadata: {name: ours}, spec: {selectors: null}}
  - expect: *asDeclared
  - delete: deviceclass/ours
  - expect: *asDeclared
  - patch: {kind: Module, metadata: {name: gpu}, spec: {dra: {deviceClasses: []}}}
  - {expect: {object: {kind: DeviceClass}}, count: 1}
  - expect: {object: {kind: DeviceClass, metadata: {name: theirs, labels: null}, spec: {selectors: []}}}
  - expect: {object: {kind: Module, status: {conditions: []}}}
