apiVersion: fauxlet/v1
kind: Scenario
description: >
  The kubelet removes a container's dead instances after its replacement has started. The driver must not take that
  for the replacement's end, or it would never narrow it.
cluster:
  featureGates: {DRAConsumableCapacity: true}
steps:
  - install: cpu-driver
  - apply: manifests/two-cpus.yaml
  - apply: manifests/bystander.yaml
  - expect: {container: {pod: bystander, state: running, cpuset: "0-7"}}
  - exit: {pod: bystander, code: 1}
  - expect: {container: {pod: bystander, state: running, restarts: 1}}
  - exit: {pod: bystander, code: 1}
  - expect: {container: {pod: bystander, state: running, restarts: 2}}
  - wait: 2m
  - apply:
      - apiVersion: v1
        kind: Pod
        metadata: {name: pinned}
        spec:
          resourceClaims: [{name: cpus, resourceClaimTemplateName: two-cpus}]
          containers: [{name: main, image: app, resources: {claims: [{name: cpus}]}}]
  - expect: {container: {pod: pinned, state: running, cpuset: "0-1"}}
  - expect: {container: {pod: bystander, state: running, cpuset: "2-7"}}
