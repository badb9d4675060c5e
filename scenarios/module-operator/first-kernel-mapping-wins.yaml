apiVersion: fauxlet/v1
kind: Scenario
name: first-kernel-mapping-wins
description: >-
  A regexp ahead of a matching literal wins, and the kernel is normalised for the image's tag. A node that no mapping
  fits gets no entry, and a kernel of too few parts is reported.
cluster:
  nodes:
    - {name: realtime, kernel: 5.14.0-70+rt+}
    - {name: plain, kernel: 5.15.2}
    - {name: unmapped, kernel: 6.1.0}
    - {name: odd, kernel: "5.9"}
steps:
  - install: module-operator
  - apply:
      apiVersion: kmm.sigs.x-k8s.io/v1beta1
      kind: Module
      metadata: {name: acme}
      spec:
        selector: {}
        moduleLoader:
          container:
            containerImage: example.com/$MOD_NAMESPACE/$MOD_NAME:${KERNEL_XYZ}
            modprobe: {moduleName: acme}
            kernelMappings:
              - {regexp: rt$, containerImage: "example.com/by-regexp:${KERNEL_FULL_VERSION}"}
              - {literal: 5.14.0-70+rt, containerImage: "example.com/by-literal:1"}
              - {regexp: '^5\.', containerImage: ""}
  - expect:
      object:
        kind: NodeModulesConfig
        metadata: {name: realtime}
        status: {modules: [{config: {kernelVersion: 5.14.0-70+rt, containerImage: "example.com/by-regexp:5.14.0-70_rt"}}]}
  - expect:
      object:
        kind: NodeModulesConfig
        metadata: {name: plain}
        status: {modules: [{config: {containerImage: "example.com/default/acme:5.15.2"}}]}
  - {expect: {object: {kind: NodeModulesConfig}}, count: 2}
  - expect:
      object:
        kind: Module
        status:
          moduleLoader: {nodesMatchingSelectorNumber: 4, desiredNumber: 2, availableNumber: 2}
          conditions: [{type: Degraded, message: {$contains: fewer than three parts}}]
