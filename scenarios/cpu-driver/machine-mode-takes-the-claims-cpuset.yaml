apiVersion: fauxlet/v1
kind: Scenario
description: >
  In machine mode the claim names its CPUs. Its config applies if it names no request, or the parent of the
  subrequest that was chosen.
cluster:
  featureGates: {DRAConsumableCapacity: true}
steps:
  - install: cpu-driver
    args: [--group-by=machine]
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: general}
        spec:
          devices:
            requests:
              - {name: cpus, exactly: {deviceClassName: dra.cpu, capacity: {requests: {dra.cpu/cpu: "2"}}}}
            config:
              - opaque: {driver: dra.cpu, parameters: {apiVersion: v1alpha1, cpuConfig: {cpuset: "2,5"}}}
      - apiVersion: v1
        kind: Pod
        metadata: {name: general}
        spec:
          resourceClaims: [{name: cpus, resourceClaimName: general}]
          containers: [{name: main, image: app, resources: {claims: [{name: cpus}]}}]
  - expect: {container: {pod: general, state: running, cpuset: "2,5"}}
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: parent}
        spec:
          devices:
            requests:
              - name: cpus
                firstAvailable:
                  - {name: many, deviceClassName: dra.cpu, capacity: {requests: {dra.cpu/cpu: "64"}}}
                  - {name: few, deviceClassName: dra.cpu, capacity: {requests: {dra.cpu/cpu: "2"}}}
            config:
              - requests: [cpus]
                opaque: {driver: dra.cpu, parameters: {apiVersion: v1alpha1, cpuConfig: {cpuset: "6-7"}}}
      - apiVersion: v1
        kind: Pod
        metadata: {name: parent}
        spec:
          resourceClaims: [{name: cpus, resourceClaimName: parent}]
          containers: [{name: main, image: app, resources: {claims: [{name: cpus}]}}]
  - expect: {claim: {name: parent, requests: {cpus/few: [cpudevmachine]}}}
  - expect: {container: {pod: parent, state: running, cpuset: "6-7"}}
