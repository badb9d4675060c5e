apiVersion: fauxlet/v1
kind: Scenario
description: >
  A pinned container is down, backing off, while another claim is prepared. It comes back on its own CPUs, since only
  unpreparing releases them.
cluster:
  featureGates: {DRAConsumableCapacity: true}
steps:
  - install: cpu-driver
  - apply: manifests/two-cpus.yaml
  - apply:
      - apiVersion: v1
        kind: Pod
        metadata: {name: first}
        spec:
          resourceClaims: [{name: cpus, resourceClaimTemplateName: two-cpus}]
          containers: [{name: main, image: app, resources: {claims: [{name: cpus}]}}]
  - expect: {container: {pod: first, state: running, cpuset: "0-1"}}
  - exit: {pod: first, code: 1}
  - expect: {container: {pod: first, state: running, restarts: 1}}
  - exit: {pod: first, code: 1}
  - expect: {container: {pod: first, reason: CrashLoopBackOff}}
  - apply:
      - apiVersion: v1
        kind: Pod
        metadata: {name: second}
        spec:
          resourceClaims: [{name: cpus, resourceClaimTemplateName: two-cpus}]
          containers: [{name: main, image: app, resources: {claims: [{name: cpus}]}}]
  - expect: {container: {pod: second, state: running, cpuset: "2-3"}}
  - expect: {container: {pod: first, state: running, restarts: 2, cpuset: "0-1"}}
