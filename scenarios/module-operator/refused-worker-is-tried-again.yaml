apiVersion: fauxlet/v1
kind: Scenario
name: refused-worker-is-tried-again
description: A kubelet without room refuses the worker. It is tried again every half minute, not in a busy loop.
cluster:
  nodes: [{name: n1, cpus: 1, labels: {acme: present}}]
steps:
  - install: module-operator
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: hog}
      spec: {containers: [{name: main, image: example.com/hog:1, resources: {requests: {cpu: 900m}}}]}
  - expect: {container: {pod: hog, state: running}}
  - apply: manifests/loader.yaml
  - {expect: {object: {kind: Pod, status: {phase: Failed, reason: OutOfcpu}}}, for: 20s}
  - delete: pod/hog
  - expect: {file: {node: n1, path: /proc/modules, text: {$contains: acme}}}
