apiVersion: fauxlet/v1
kind: Scenario
description: >
  A pod that asks for nothing gets its user, group and SELinux level from its namespace. Every namespace has a block
  of its own, whether it came before admission or after.
steps:
  - install: openshift-scc
  - apply: manifests/tenant.yaml
  - expect:
      object:
        kind: Pod
        metadata: {annotations: {openshift.io/scc: restricted}}
        spec:
          securityContext: {fsGroup: 5000, seLinuxOptions: {level: "s0:c25,c20"}}
          containers: [{securityContext: {runAsUser: 5000, capabilities: {drop: [KILL, MKNOD, SETGID, SETUID]}}}]
  - apply: {apiVersion: v1, kind: Namespace, metadata: {name: later}}
  - expect:
      object: {kind: Namespace, metadata: {name: default, annotations: {openshift.io/sa.scc.uid-range: 1000000000/10000}}}
  - expect:
      object:
        kind: Namespace
        metadata:
          name: later
          annotations: {openshift.io/sa.scc.uid-range: 1000040000/10000, openshift.io/sa.scc.mcs: "s0:c6,c5"}
