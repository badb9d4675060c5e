apiVersion: fauxlet/v1
kind: Scenario
name: driver-pods-forbidden-broken
description: >
  Pod Security forbids the driver's privileged pods, which only an Event about its DaemonSet says.
cluster:
  featureGates: {DRAConsumableCapacity: true}
steps:
  - patch: {kind: Namespace, metadata: {name: kube-system, labels: {pod-security.kubernetes.io/enforce: baseline}}}
  - install: cpu-driver
    ready: false
  - expect: {event: {about: daemonset/dracpu, reason: FailedCreate}}
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: cpus}
        spec:
          devices:
            requests: [{name: two, exactly: {deviceClassName: dra.cpu, capacity: {requests: {dra.cpu/cpu: "2"}}}}]
      - apiVersion: v1
        kind: Pod
        metadata: {name: trainer}
        spec:
          resourceClaims: [{name: cpus, resourceClaimName: cpus}]
          containers: [{name: main, image: app, resources: {claims: [{name: cpus}]}}]
  - expect: {event: {about: pod/trainer, reason: FailedScheduling}}
