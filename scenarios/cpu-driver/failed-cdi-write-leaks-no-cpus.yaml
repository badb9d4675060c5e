apiVersion: fauxlet/v1
kind: Scenario
description: >
  When the CDI file cannot be written the claim fails, no CPU leaves the pool, the driver stays healthy, and the
  kubelet's retry works.
cluster:
  featureGates: {DRAConsumableCapacity: true}
steps:
  - install: cpu-driver
  - apply: manifests/two-cpus.yaml
  - fault: {write: /var/run/cdi, error: no space left on device}
  - apply:
      - apiVersion: v1
        kind: Pod
        metadata: {name: pinned}
        spec:
          resourceClaims: [{name: cpus, resourceClaimTemplateName: two-cpus}]
          containers: [{name: main, image: app, resources: {claims: [{name: cpus}]}}]
  - expect:
      event:
        about: pod/pinned
        reason: FailedPrepareDynamicResources
        message: {$contains: "no space left on device"}
  - expect: {metric: {name: dra_cpu_prepare_claims_total, labels: {result: error}, value: 1}}
  - expect: {metric: {name: dra_cpu_allocated_cpus, value: 0}}
  - apply: manifests/bystander.yaml
  - expect: {container: {pod: bystander, state: running, cpuset: "0-7"}}
  - fault: {write: /var/run/cdi, clear: true}
  - expect: {container: {pod: pinned, state: running, cpuset: "0-1"}}
  - expect: {metric: {name: dra_cpu_allocated_cpus, value: 2}}
  - expect: {container: {name: dracpu, ready: true, restarts: 0}}
