apiVersion: fauxlet/v1
kind: Scenario
description: >-
  A leader rides out a few failed renewals, but exits before its Lease runs out. Restarted, it is elected again.
steps:
  - {install: module-operator, args: [--leader-elect]}
  - expect: {container: {name: manager, log: {$contains: leading as}}}
  - fault: {api: module-operator, verb: update, resource: leases, lostReply: true, times: 3}
  - {expect: {container: {name: manager, restarts: 0, ready: true}}, for: 30s}
  - fault: {api: module-operator, resource: leases, error: etcd is unwell}
  - expect: {container: {name: manager, log: {$contains: lost the Lease kmm-operator-system/kmm-operator}}}
    within: 11s
  - fault: {api: module-operator, clear: true}
  - expect: {container: {name: manager, restarts: 1, log: {$contains: leading as}}}
