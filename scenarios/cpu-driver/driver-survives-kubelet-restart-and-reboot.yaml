apiVersion: fauxlet/v1
kind: Scenario
description: >
  A starting kubelet wipes its node's slices, and a reboot also empties /var/run/cdi. The driver puts back its
  slices, and prepares the claim afresh.
cluster:
  featureGates: {DRAConsumableCapacity: true}
steps:
  - install: cpu-driver
  - apply: manifests/two-cpus.yaml
  - apply: manifests/bystander.yaml
  - expect: {container: {pod: bystander, state: running, cpuset: "0-7"}}
  - apply:
      - apiVersion: v1
        kind: Pod
        metadata: {name: pinned}
        spec:
          resourceClaims: [{name: cpus, resourceClaimTemplateName: two-cpus}]
          containers: [{name: main, image: app, resources: {claims: [{name: cpus}]}}]
  - expect: {container: {pod: pinned, state: running, cpuset: "0-1"}}
  - restart: kubelet/n1
  - wait: 5s
  - expect: {object: {kind: ResourceSlice, spec: {devices: [{name: cpudevnuma000}]}}}
    count: 1
  - restart: node/n1
  - expect: {container: {pod: pinned, state: running, restarts: 1, cpuset: "0-1"}}
  - expect: {container: {pod: bystander, state: running, restarts: 1, cpuset: "2-7"}}
  - expect: {object: {kind: ResourceSlice}}
    count: 1
