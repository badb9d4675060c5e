apiVersion: fauxlet/v1
kind: Scenario
description: >
  An SCC that names a service account of the same name in another namespace is not usable.
cluster:
  nodes: [{name: n1, disks: [{name: sdb}]}]
steps:
  - install: openshift-scc
  - {install: lvm-operator, args: [--manage-sccs=false]}
  - apply: manifests/custom-scc.yaml
  - patch:
      kind: SecurityContextConstraints
      metadata: {name: custom}
      users: ["system:serviceaccount:default:topolvm-node"]
  - apply: manifests/one-class.yaml
  - expect:
      event:
        about: daemonset/topolvm-node
        reason: FailedCreate
        message:
          $contains: 'provider "custom": Forbidden: not usable by user or serviceaccount'
  - expect: {daemonSet: {name: topolvm-node, nodes: []}}
    for: 10s
