apiVersion: fauxlet/v1
kind: Scenario
description: >
  Without vg-manager there is no /etc/topolvm, and the pod waits for its mount. Then it waits in its init container,
  and runs only on the node that has a disk and so gets lvmd.yaml.
cluster:
  nodes:
    - {name: n1, disks: [{name: sdb}]}
    - {name: n2}
steps:
  - install: openshift-scc
  - {install: lvm-operator, args: [--manage-sccs=false]}
  - apply: manifests/custom-scc.yaml
  - patch:
      kind: SecurityContextConstraints
      metadata: {name: custom}
      users: ["system:serviceaccount:lvm-operator-system:topolvm-node"]
  - apply: manifests/one-class.yaml
  - expect: {event: {reason: FailedMount, message: {$contains: /etc/topolvm is not a directory}}}
  - expect: {container: {name: file-checker, created: false}}
    count: 2
  - patch:
      kind: SecurityContextConstraints
      metadata: {name: custom}
      groups: ["system:serviceaccounts:lvm-operator-system"]
  - expect: {container: {name: file-checker, node: n2, state: running, log: {$contains: waiting for lvmd config}}}
  - expect: {container: {labels: {app: topolvm-node}, node: n1, state: running}}
    count: 4
  - expect: {container: {labels: {app: topolvm-node}, node: n2, reason: PodInitializing}}
    count: 4
    for: 3m
  - expect: {file: {node: n2, path: /etc/topolvm/lvmd.yaml}}
    count: 0
  - expect:
      object:
        kind: LVMCluster
        status:
          ready: false
          conditions: [{reason: PodsNotReady, message: DaemonSet topolvm-node has 1 of 2 pods ready}]
  - delete: lvmcluster/lvm-operator-system/main
  - expect: {container: {labels: {app: topolvm-node}}}
    count: 0
