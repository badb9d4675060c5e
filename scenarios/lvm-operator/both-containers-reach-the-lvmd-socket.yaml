apiVersion: fauxlet/v1
kind: Scenario
description: >
  lvmd and topolvm-node have one and the same directory at /run/lvmd.
cluster:
  nodes: [{name: n1, disks: [{name: sdb}]}]
steps:
  - install: lvm-operator
  - apply: manifests/one-class.yaml
  - expect:
      container:
        name: {$anyOf: [lvmd, topolvm-node]}
        state: running
        mounts: {/run/lvmd: {$matches: "empty-dir/lvmd-socket-dir$"}}
    count: 2
