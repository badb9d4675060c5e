apiVersion: fauxlet/v1
kind: Scenario
description: >
  An LVMCluster needs a class, and a class a name that can be a volume group's.
steps:
  - install: lvm-operator
  - apply:
      apiVersion: lvm.topolvm.io/v1alpha1
      kind: LVMCluster
      metadata: {name: main, namespace: lvm-operator-system}
      spec:
        deviceClasses: []
    refused: {code: 422, message: {$contains: at least 1 items}}
  - apply:
      apiVersion: lvm.topolvm.io/v1alpha1
      kind: LVMCluster
      metadata: {name: main, namespace: lvm-operator-system}
      spec:
        deviceClasses: [{name: Not_Valid}]
    refused: {code: 422, message: {$contains: should match}}
