apiVersion: fauxlet/v1
kind: Scenario
description: >
  The sidecars run their images' own entry points, wherever a build put the binary.
cluster:
  nodes: [{name: n1, disks: [{name: sdb}]}]
steps:
  - install: lvm-operator
  - apply: manifests/one-class.yaml
  - expect:
      object:
        kind: Pod
        spec:
          containers:
            - {name: lvmd}
            - {name: topolvm-node}
            - {name: csi-registrar, command: null, args: {$contains: --csi-address=/run/topolvm/csi-topolvm.sock}}
            - {name: liveness-probe, command: null, args: [--csi-address=/run/topolvm/csi-topolvm.sock]}
