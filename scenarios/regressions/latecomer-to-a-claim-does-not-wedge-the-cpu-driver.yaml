apiVersion: fauxlet/v1
kind: Scenario
description: >
  While the driver is down, the runtime starts a second container that names the first one's claim. The driver comes
  back, leaves the claim with its owner and gives the latecomer the shared pool.
chaos: false # which container owns the claim depends on when the driver is down
cluster:
  featureGates: {DRAConsumableCapacity: true}
steps:
  - install: cpu-driver
  - apply: ../cpu-driver/manifests/two-cpus.yaml
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: rivals}
      spec:
        resourceClaims: [{name: cpus, resourceClaimTemplateName: two-cpus}]
        containers:
          - {name: first, image: app, resources: {claims: [{name: cpus}]}}
          - {name: second, image: app, resources: {claims: [{name: cpus}]}}
  - expect: {container: {name: second, reason: CreateContainerError}}
  - name: the second crash keeps the driver in back-off
    crash: cpu-driver
  - crash: cpu-driver
  - patch: {kind: Pod, metadata: {name: rivals, annotations: {example.com/touched: "1"}}} # a changed pod is synced at once
  - expect: {container: {name: second, state: running, cpuset: "2-7"}}
  - expect: {container: {name: first, state: running, cpuset: "0-1"}}
  - expect: {container: {name: dracpu, ready: true, restarts: 2}}
    for: 2m
