apiVersion: fauxlet/v1
kind: Scenario
name: dra-needs-no-loader
description: A DRA driver without a loader runs on the matching nodes at once, and its devices reach a container.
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
          container: {image: example.com/gpu-driver:1}
          deviceClasses:
            - {name: gpu.example.com, selectors: [{cel: {expression: device.driver == "gpu.example.com"}}]}
  - expect:
      container:
        name: dra
        node: n1
        ready: true
        env: {NODE_NAME: n1, CDI_ROOT: /var/run/cdi, HEALTHCHECK_PORT: "51515"}
  - expect: {object: {kind: Node, metadata: {labels: {kmm.node.kubernetes.io/default.gpu.dra-ready: ""}}}}
  - apply: manifests/trainer.yaml
  - expect: {container: {pod: trainer, state: running, env: {EXAMPLE_DEVICE_0: dev-0}}}
  - delete: pod/trainer
  - {expect: {container: {pod: trainer}}, count: 0}
  - {expect: {file: {path: {$contains: /var/run/cdi/}}}, count: 0}
  - delete: module/gpu
  - {expect: {object: {kind: Module}}, count: 0}
  - {expect: {object: {kind: DeviceClass}}, count: 0, within: 0s}
