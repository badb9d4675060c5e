apiVersion: fauxlet/v1
kind: Scenario
description: >
  A request's tolerations are copied into its allocation, where they protect the pod from eviction. Kubernetes 1.34
  copies none.
cluster: {featureGates: {DRADeviceTaints: true}}
drivers:
  - {name: gpu.example.com, devices: 2}
steps:
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: tolerant}
        spec:
          devices:
            requests:
              - name: link
                exactly:
                  deviceClassName: gpu.example.com
                  tolerations: [{key: example.com/repair, operator: Exists, effect: NoExecute}]
      - apiVersion: v1
        kind: Pod
        metadata: {name: tolerant}
        spec:
          resourceClaims: [{name: devices, resourceClaimName: tolerant}]
          containers: [{name: main, image: app, resources: {claims: [{name: devices}]}}]
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: plain}
        spec:
          devices:
            requests: [{name: gpu, exactly: {deviceClassName: gpu.example.com}}]
      - apiVersion: v1
        kind: Pod
        metadata: {name: plain}
        spec:
          resourceClaims: [{name: devices, resourceClaimName: plain}]
          containers: [{name: main, image: app, resources: {claims: [{name: devices}]}}]
  - expect:
      object:
        kind: ResourceClaim
        metadata: {name: tolerant}
        status:
          allocation:
            devices: {results: [{tolerations: [{key: example.com/repair, effect: NoExecute}]}]}
  - expect: {container: {state: running}}
    count: 2
  - apply:
      - apiVersion: resource.k8s.io/v1alpha3
        kind: DeviceTaintRule
        metadata: {name: repair}
        spec:
          taint: {key: example.com/repair, effect: NoExecute}
          deviceSelector:
            driver: gpu.example.com
  - expect: {object: {kind: Pod, metadata: {name: plain}}}
    count: 0
  - expect: {object: {kind: Pod, metadata: {name: tolerant, deletionTimestamp: null}}}
    for: 10m
