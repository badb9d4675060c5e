apiVersion: fauxlet/v1
kind: Scenario
description: >
  The operator names an argument that it does not know, and exits.
steps:
  - {install: lvm-operator, args: [--manage-scc=false], ready: false}
  - expect: {container: {name: manager, ready: false, log: {$contains: 'unknown argument "--manage-scc=false"'}}}
  - wait: 10m
  - expect: {container: {name: manager, reason: CrashLoopBackOff}}
