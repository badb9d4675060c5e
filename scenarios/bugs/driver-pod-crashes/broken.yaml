apiVersion: fauxlet/v1
kind: Scenario
name: driver-pod-crashes-broken
description: >
  The driver's pod ends at once because of a wrong argument, so it publishes no devices.
cluster:
  featureGates: {DRAConsumableCapacity: true}
steps:
  - install: cpu-driver
    args: [--cpu-device-mode=each]
    ready: false
  - expect: {container: {namespace: kube-system, name: dracpu, reason: CrashLoopBackOff}}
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
