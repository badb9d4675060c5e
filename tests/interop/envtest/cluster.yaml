apiVersion: fauxlet/v1
kind: Scenario
description: What the suite runs against.
cluster: {nodes: 2}
drivers: [{name: gpu.example.com, devices: 1}]
steps: []
