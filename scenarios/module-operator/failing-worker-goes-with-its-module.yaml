apiVersion: fauxlet/v1
kind: Scenario
name: failing-worker-goes-with-its-module
description: A worker that keeps failing is replaced when its config changes, and removed when its Module is deleted.
cluster:
  nodes: [{name: n1, labels: {acme: present}}]
steps:
  - install: module-operator
  - apply:
      apiVersion: kmm.sigs.x-k8s.io/v1beta1
      kind: Module
      metadata: {name: acme}
      spec:
        selector: {acme: present}
        moduleLoader:
          container:
            modprobe: {moduleName: acme, args: {load: [--first-time, --remove]}}  # A mistake.
            kernelMappings: [{regexp: ".*", containerImage: "example.com/acme:1"}]
  - expect: {container: {name: worker, reason: CrashLoopBackOff, log: {$contains: is not in kernel}}}
  - patch: {kind: Module, metadata: {name: acme}, spec: {moduleLoader: {container: {modprobe: {parameters: [debug]}}}}}
  - expect: {container: {name: worker, reason: CrashLoopBackOff, log: {$contains: acme debug}}}
  - delete: module/acme
  - {expect: {object: {kind: Module}}, count: 0}
  - {expect: {container: {name: worker}}, count: 0}
