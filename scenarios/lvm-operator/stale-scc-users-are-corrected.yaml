apiVersion: fauxlet/v1
kind: Scenario
description: >
  The operator corrects an SCC of its own that was there before it, and each of its pods is admitted under the SCC
  meant for it.
cluster:
  nodes: [{name: n1, disks: [{name: sdb}]}]
steps:
  - install: openshift-scc
  - install: lvm-operator
  - apply:
      apiVersion: security.openshift.io/v1
      kind: SecurityContextConstraints
      metadata: {name: odf-lvm-topolvm-node}
      runAsUser: {type: RunAsAny}
      seLinuxContext: {type: RunAsAny}
      users: ["system:serviceaccount:old-namespace:topolvm-node"]
  - apply: manifests/one-class.yaml
  - expect:
      object:
        kind: SecurityContextConstraints
        metadata: {name: odf-lvm-topolvm-node}
        users: ["system:serviceaccount:lvm-operator-system:topolvm-node"]
  - expect: {object: {kind: LVMCluster, status: {ready: true}}}
  - expect:
      object: {kind: Pod, metadata: {labels: {app: topolvm-node}, annotations: {openshift.io/scc: odf-lvm-topolvm-node}}}
  - expect:
      object: {kind: Pod, metadata: {labels: {app: vg-manager}, annotations: {openshift.io/scc: odf-lvm-vgmanager}}}
  - expect:
      object: {kind: Pod, metadata: {labels: {app: lvm-operator}, annotations: {openshift.io/scc: restricted}}}
