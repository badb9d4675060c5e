apiVersion: fauxlet/v1
kind: Scenario
description: Brings 800 one-device pods to Running on 100 nodes, which takes every device.
cluster: {nodes: 100}
drivers:
  - {name: gpu.example.com, devices: 8}
steps:
  - apply: manifests/fleet.yaml
  - patch: {kind: Deployment, metadata: {name: fleet}, spec: {replicas: 800}}
  - expect: {container: {state: running, cdiDevices: {$length: 1}}}
    count: 800
    within: 30m
