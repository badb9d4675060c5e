apiVersion: fauxlet/v1
kind: Scenario
description: >
  While a claim's CDI file cannot be removed it could still be injected, so its CPUs stay held.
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
  - fault: {write: /var/run/cdi, error: device or resource busy}
  - delete: pod/pinned
  - expect: {call: {method: NodeUnprepareResources, failed: true}}
  - expect: {metric: {name: dra_cpu_allocated_cpus, value: 2}}
  - apply: manifests/bystander.yaml
  - expect: {container: {pod: bystander, state: running, cpuset: "2-7"}}
  - fault: {write: /var/run/cdi, clear: true}
  - expect: {object: {kind: Pod, metadata: {name: pinned}}}
    count: 0
  - expect: {metric: {name: dra_cpu_allocated_cpus, value: 0}}
  - expect: {file: {path: {$contains: /var/run/cdi/}}}
    count: 0
