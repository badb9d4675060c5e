apiVersion: fauxlet/v1
kind: Scenario
description: >
  On 1.37 DeviceTaintRules are served in v1 by default. The effect None only marks a device; changed to NoExecute, it
  evicts the pods of the group for which the device's claim is reserved.
cluster: {kubernetes: "1.37", featureGates: {GenericWorkload: true, DRAWorkloadResourceClaims: true}}
drivers:
  - {name: gpu.example.com, devices: 1}
steps:
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: DeviceTaintRule
        metadata: {name: repair}
        spec: {deviceSelector: {driver: gpu.example.com}, taint: {key: example.com/repair, effect: None}}
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: gpu}
        spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu.example.com}}]}}
      - apiVersion: scheduling.k8s.io/v1beta1
        kind: PodGroup
        metadata: {name: team}
        spec: {schedulingPolicy: {basic: {}}, resourceClaims: &claims [{name: gpu, resourceClaimName: gpu}]}
      - apiVersion: v1
        kind: Pod
        metadata: {name: a}
        spec: &member
          schedulingGroup: {podGroupName: team}
          resourceClaims: *claims
          containers: [{name: main, image: app, resources: {claims: [{name: gpu}]}}]
      - {apiVersion: v1, kind: Pod, metadata: {name: b}, spec: *member}
  - expect: {container: {state: running}}
    count: 2
    for: 1m
  - expect: {claim: {name: gpu, reservedFor: [team]}}
  - expect: {object: {kind: DeviceTaintRule, status: {conditions: [{type: EvictionInProgress, reason: NoEffect}]}}}
  - patch: {kind: DeviceTaintRule, metadata: {name: repair}, spec: {taint: {effect: NoExecute}}}
  - expect: {object: {kind: Pod}}
    count: 0
  - expect: {object: {kind: DeviceTaintRule, status: {conditions: [{status: "False", observedGeneration: 2}]}}}
  - expect: {claim: {name: gpu, reservedFor: [team]}}
  - delete: podgroup/team
  - expect: {claim: {name: gpu, allocated: false}}
