apiVersion: fauxlet/v1
kind: Scenario
description: Brings 8000 one-device pods to Running on 1000 nodes, which takes every device.
cluster: {nodes: 1000}
drivers:
  - {name: gpu.example.com, devices: 8}
steps:
  - apply: manifests/fleet.yaml
  - patch: {kind: Deployment, metadata: {name: fleet}, spec: {replicas: 8000}}
  - expect: {container: {state: running, cdiDevices: {$length: 1}}}
    count: 8000
    within: 30m
