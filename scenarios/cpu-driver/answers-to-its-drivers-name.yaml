apiVersion: fauxlet/v1
kind: Scenario
description: A crash that names the driver and a node ends the container that publishes that node's devices.
cluster:
  nodes: 2
  featureGates: {DRAConsumableCapacity: true}
steps:
  - install: cpu-driver
  - {expect: {object: {kind: ResourceSlice}}, count: 2}
  - crash: driver/dra.cpu@n2
  - expect: {container: {node: n2, restarts: 1, ready: true}}
  - expect: {container: {node: n1, restarts: 0, ready: true}}
