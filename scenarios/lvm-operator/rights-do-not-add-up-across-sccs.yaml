apiVersion: fauxlet/v1
kind: Scenario
description: >
  One usable SCC allows host PID and another privileged containers and host paths. Neither admits the pod.
cluster:
  nodes: [{name: n1, disks: [{name: sdb}]}]
steps:
  - install: openshift-scc
  - {install: lvm-operator, args: [--manage-sccs=false]}
  - apply: manifests/custom-scc.yaml
  - patch:
      kind: SecurityContextConstraints
      metadata: {name: custom}
      allowHostPID: false
      users: ["system:serviceaccount:lvm-operator-system:topolvm-node"]
  - apply:
      apiVersion: security.openshift.io/v1
      kind: SecurityContextConstraints
      metadata: {name: host-pid}
      allowHostPID: true
      runAsUser: {type: RunAsAny}
      seLinuxContext: {type: RunAsAny}
      users: ["system:serviceaccount:lvm-operator-system:topolvm-node"]
  - apply: manifests/one-class.yaml
  - expect:
      event:
        about: daemonset/topolvm-node
        reason: FailedCreate
        message:
          $matches: 'Privileged containers are not allowed.*provider custom: .spec.securityContext.hostPID'
  - expect: {daemonSet: {name: topolvm-node, nodes: []}}
    for: 10s
