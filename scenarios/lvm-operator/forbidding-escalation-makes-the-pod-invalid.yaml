apiVersion: fauxlet/v1
kind: Scenario
description: >
  An SCC that forbids escalation turns it off even in privileged containers. The pod passes admission, and validation
  finds it Invalid.
cluster:
  nodes: [{name: n1, disks: [{name: sdb}]}]
steps:
  - install: openshift-scc
  - {install: lvm-operator, args: [--manage-sccs=false]}
  - apply: manifests/custom-scc.yaml
  - patch:
      kind: SecurityContextConstraints
      metadata: {name: custom}
      allowPrivilegeEscalation: false
      users: ["system:serviceaccount:lvm-operator-system:topolvm-node"]
  - apply: manifests/one-class.yaml
  - expect:
      event:
        about: daemonset/topolvm-node
        reason: FailedCreate
        message:
          $matches: 'is invalid: .*cannot set `allowPrivilegeEscalation` to false and `privileged` to true'
  - expect: {daemonSet: {name: topolvm-node, nodes: []}}
    for: 10s
