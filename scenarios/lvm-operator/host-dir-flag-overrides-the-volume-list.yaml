apiVersion: fauxlet/v1
kind: Scenario
description: >
  Listing hostPath among an SCC's volumes is of no use while allowHostDirVolumePlugin is false.
cluster:
  nodes: [{name: n1, disks: [{name: sdb}]}]
steps:
  - install: openshift-scc
  - {install: lvm-operator, args: [--manage-sccs=false]}
  - apply: manifests/custom-scc.yaml
  - patch:
      kind: SecurityContextConstraints
      metadata: {name: custom}
      allowHostDirVolumePlugin: false
      users: ["system:serviceaccount:lvm-operator-system:topolvm-node"]
  - apply: manifests/one-class.yaml
  - expect:
      event:
        about: daemonset/topolvm-node
        reason: FailedCreate
        message:
          $matches: 'is forbidden: .*"hostaccess": Forbidden[^,]*, spec.volumes\[0\]: Invalid value: "hostPath"'
  - expect: {daemonSet: {name: topolvm-node, nodes: []}}
    for: 10s
