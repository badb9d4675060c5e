apiVersion: fauxlet/v1
kind: Scenario
name: worker-is-kept-until-its-result-is-recorded
description: >-
  While the write of a node's status fails, the worker that succeeded is kept, so that its result is not lost.
cluster:
  nodes: [{name: n1, labels: {acme: present}}]
steps:
  - install: module-operator
  - fault: {api: module-operator, verb: update, resource: nodemodulesconfigs/status, error: etcd is unwell}
  - apply: manifests/loader.yaml
  - expect: {object: {kind: Pod, metadata: {name: kmm-worker-n1-acme, deletionTimestamp: null}, status: {phase: Succeeded}}}
    for: 1m
  - fault: {api: module-operator, clear: true}
  - expect: {object: {kind: Module, status: {moduleLoader: {availableNumber: 1}}}}
  - {expect: {container: {name: worker}}, count: 0}
