apiVersion: fauxlet/v1
kind: Scenario
name: chosen-health-ports-that-clash-are-reported
description: >-
  When users give two Modules one port, the scheduler keeps the second driver off the node, and both Modules say why.
cluster:
  nodes: [{name: n1, labels: {acme: present}}]
programs:
  "example.com/*-driver:*": {builtin: example-dra-driver}
steps:
  - install: module-operator
  - apply: manifests/driver-account.yaml
  - apply:
      apiVersion: kmm.sigs.x-k8s.io/v1beta1
      kind: Module
      metadata: {name: gpu}
      spec:
        selector: {acme: present}
        dra:
          driverName: gpu.example.com
          serviceAccountName: driver
          container:
            image: example.com/gpu-driver:1
            env: [{name: DRIVER_NAME, value: gpu.example.com}]
  - expect: {container: {name: dra, ready: true}}
  - apply:
      apiVersion: kmm.sigs.x-k8s.io/v1beta1
      kind: Module
      metadata: {name: nic}
      spec:
        selector: {acme: present}
        dra:
          driverName: nic.example.com
          serviceAccountName: driver
          container:
            image: example.com/nic-driver:1
            env: [{name: DRIVER_NAME, value: nic.example.com}, {name: HEALTHCHECK_PORT, value: "51515"}]
  - {expect: {object: {kind: Module, status: {conditions: [{type: Degraded, reason: HealthPortClash}]}}}, count: 2}
  - expect: {event: {reason: FailedScheduling, message: {$contains: free ports}}}
  - delete: module/nic
  - {expect: {object: {kind: Module, status: {conditions: {$length: 1}}}}, count: 0}
  - {expect: {object: {kind: Module}}, count: 1}
