apiVersion: fauxlet/v1
kind: Scenario
description: >
  When only restricted is usable, the DaemonSet exists but has no pods. The event lists every objection, and the
  LVMCluster is not ready and says why.
cluster:
  nodes: [{name: n1, disks: [{name: sdb}]}]
steps:
  - install: openshift-scc
  - {install: lvm-operator, args: [--manage-sccs=false]}
  - apply: manifests/one-class.yaml
  - expect:
      event:
        about: daemonset/topolvm-node
        reason: FailedCreate
        message: >-
          Error creating: pods "topolvm-node-" is forbidden: unable to validate against any security context constraint:
          [provider "anyuid": Forbidden: not usable by user or serviceaccount,
          provider restricted: .spec.securityContext.hostPID: Invalid value: true: Host PID is not allowed to be used,
          spec.volumes[0]: Invalid value: "hostPath": hostPath volumes are not allowed to be used,
          spec.volumes[1]: Invalid value: "hostPath": hostPath volumes are not allowed to be used,
          spec.volumes[2]: Invalid value: "hostPath": hostPath volumes are not allowed to be used,
          spec.volumes[3]: Invalid value: "hostPath": hostPath volumes are not allowed to be used,
          spec.volumes[4]: Invalid value: "hostPath": hostPath volumes are not allowed to be used,
          spec.initContainers[0].securityContext.hostPID: Invalid value: true: Host PID is not allowed to be used,
          spec.containers[0].securityContext.runAsUser: Invalid value: 0: must be in the ranges: [1000040000, 1000049999],
          spec.containers[0].securityContext.privileged: Invalid value: true: Privileged containers are not allowed,
          spec.containers[0].securityContext.hostPID: Invalid value: true: Host PID is not allowed to be used,
          spec.containers[1].securityContext.runAsUser: Invalid value: 0: must be in the ranges: [1000040000, 1000049999],
          spec.containers[1].securityContext.privileged: Invalid value: true: Privileged containers are not allowed,
          spec.containers[1].securityContext.hostPID: Invalid value: true: Host PID is not allowed to be used,
          spec.containers[2].securityContext.hostPID: Invalid value: true: Host PID is not allowed to be used,
          spec.containers[3].securityContext.hostPID: Invalid value: true: Host PID is not allowed to be used,
          provider "nonroot": Forbidden: not usable by user or serviceaccount,
          provider "hostmount-anyuid": Forbidden: not usable by user or serviceaccount,
          provider "hostnetwork": Forbidden: not usable by user or serviceaccount,
          provider "hostaccess": Forbidden: not usable by user or serviceaccount,
          provider "privileged": Forbidden: not usable by user or serviceaccount]
  - expect: {daemonSet: {name: topolvm-node, nodes: []}}
    for: 10s
  - expect:
      object:
        kind: LVMCluster
        status:
          ready: false
          conditions: [{type: Ready, reason: PodsRefused, message: {$contains: Host PID is not allowed}}]
