apiVersion: fauxlet/v1
kind: Scenario
name: old-cluster-refuses-dra
description: On Kubernetes 1.33 a Module with dra is refused, and the operator runs the others.
cluster:
  kubernetes: "1.33"
  nodes: [{name: n1, labels: {acme: present}}]
steps:
  - install: module-operator
  - apply:
      apiVersion: kmm.sigs.x-k8s.io/v1beta1
      kind: Module
      metadata: {name: gpu}
      spec:
        selector: {}
        dra: {driverName: gpu.example.com, container: {image: example.com/gpu-driver:1}}
    refused: {message: {$contains: requires Kubernetes 1.34}}
  - apply: manifests/loader-and-plugin.yaml
  - expect: {daemonSet: {nodes: [n1], ready: 1}}
  - delete: module/acme
  - {expect: {object: {kind: Module}}, count: 0}
  - expect: {container: {name: manager, restarts: 0, log: {$contains: no DRA driver is run}}}
