apiVersion: fauxlet/v1
kind: Scenario
name: two-dra-modules-get-two-health-ports
description: >-
  Two DRA Modules share a node's network. Each gets its own declared health port, and keeps it when the operator
  restarts and the other goes.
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
  - expect: {object: {kind: Module, metadata: {name: gpu}, status: {dra: {healthPort: 51515}}}}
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
            env: [{name: DRIVER_NAME, value: nic.example.com}]
  - expect:
      object:
        kind: Pod
        metadata: {labels: {kmm.node.kubernetes.io/module.name: nic}}
        spec:
          containers: [{ports: [{hostPort: 51516}], livenessProbe: {grpc: {port: 51516, service: liveness}}}]
  - name: both outlast their liveness probes
    expect: {container: {name: dra, ready: true, restarts: 0}}
    count: 2
    for: 2m
  - {expect: {object: {kind: ResourceSlice}}, count: 2}
  - delete: module/gpu
  - {expect: {object: {kind: Module}}, count: 1}
  - delete: {kind: pod, namespace: kmm-operator-system, labels: {app: kmm-operator}}
  - expect: {container: {name: dra, ready: true, env: {HEALTHCHECK_PORT: "51516"}}}
    for: 2m
  - name: no rewrite has changed the DaemonSet
    expect: {object: {kind: DaemonSet, metadata: {generation: 1}}}
