apiVersion: fauxlet/v1
kind: Scenario
description: >
  The driver keeps no checkpoint. A new one finds the prepared claims in its CDI files, also one whose container has
  not started, and pins what started while it was away.
cluster:
  featureGates: {DRAConsumableCapacity: true}
steps:
  - install: cpu-driver
  - apply: manifests/two-cpus.yaml
  - apply:
      - apiVersion: v1
        kind: Pod
        metadata: {name: pinned}
        spec:
          resourceClaims: [{name: cpus, resourceClaimTemplateName: two-cpus}]
          containers: [{name: main, image: app, resources: {claims: [{name: cpus}]}}]
  - expect: {container: {pod: pinned, state: running, cpuset: "0-1"}}
  - fault: {image: huge, error: registry is down}
  - apply:
      - apiVersion: v1
        kind: Pod
        metadata: {name: slow}
        spec:
          resourceClaims: [{name: cpus, resourceClaimTemplateName: two-cpus}]
          containers: [{name: main, image: huge, resources: {claims: [{name: cpus}]}}]
  - expect: {metric: {name: dra_cpu_allocated_cpus, value: 4}}
  - delete: daemonset/kube-system/dracpu
  - expect: {object: {kind: Pod, metadata: {labels: {app: dracpu}}}}
    count: 0
  - apply: manifests/bystander.yaml
  - expect: {container: {pod: bystander, state: running, cpuset: null}}
  - install: cpu-driver
  - expect: {container: {pod: bystander, state: running, cpuset: "4-7"}}
  - expect: {container: {pod: pinned, state: running, cpuset: "0-1"}}
  - apply:
      - apiVersion: v1
        kind: Pod
        metadata: {name: newcomer}
        spec:
          resourceClaims: [{name: cpus, resourceClaimTemplateName: two-cpus}]
          containers: [{name: main, image: app, resources: {claims: [{name: cpus}]}}]
  - expect: {container: {pod: newcomer, state: running, cpuset: "4-5"}}
  - fault: {image: huge, clear: true}
  - expect: {container: {pod: slow, state: running, cpuset: "2-3"}}
  - expect: {call: {method: NodePrepareResources}}
    count: 3
