apiVersion: fauxlet/v1
kind: Scenario
description: >-
  Of two operators with --leader-elect, one leads. When it dies, nothing is reconciled until its Lease has run out, though
  the other answers the webhook; then one of them goes on.
cluster:
  nodes: [{name: n1, labels: {acme: present}}]
steps:
  - {install: module-operator, args: [--leader-elect]}
  - patch: {kind: Deployment, metadata: {name: kmm-operator, namespace: kmm-operator-system}, spec: {replicas: 2}}
  - {expect: {container: {name: manager, ready: true, log: {$contains: "waiting, since the leader is"}}}, count: 1}
  - {expect: {container: {name: manager, log: {$contains: leading as}}}, count: 1, for: 1m}
  - fault: {api: module-operator, verb: update, resource: leases, crash: true}
  - expect: {container: {name: manager, ready: false}}
  - apply:
      apiVersion: kmm.sigs.x-k8s.io/v1beta1
      kind: Module
      metadata: {name: acme}
      spec:
        selector: {acme: present}
        devicePlugin: {container: {image: example.com/acme-plugin:1}}
    within: 2s
  - {expect: {daemonSet: {}}, count: 0, for: 10s}
  - {expect: {daemonSet: {nodes: [n1], ready: 1}}, count: 1, within: 15s}
  - expect: {object: {kind: Lease, metadata: {name: kmm-operator}, spec: {leaseTransitions: 1}}}
