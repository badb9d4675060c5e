apiVersion: fauxlet/v1
kind: Scenario
description: >
  A group's claim whose device fails its binding conditions is taken back, though it is reserved for the group, since
  none of the group's pods is placed. The gang then gets another device.
cluster:
  kubernetes: "1.36"
  featureGates: {GenericWorkload: true, GangScheduling: true, DRAWorkloadResourceClaims: true}
drivers:
  - name: gpu.example.com
    devices: [{name: remote, bindingConditions: [Attached], bindingFailureConditions: [Broken]}]
steps:
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: gpu}
        spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu.example.com}}]}}
      - apiVersion: scheduling.k8s.io/v1alpha2
        kind: PodGroup
        metadata: {name: team}
        spec: {schedulingPolicy: {gang: {minCount: 2}}, resourceClaims: &claims [{name: gpu, resourceClaimName: gpu}]}
      - apiVersion: v1
        kind: Pod
        metadata: {name: a}
        spec: &member
          schedulingGroup: {podGroupName: team}
          resourceClaims: *claims
          containers: [{name: main, image: app, resources: {claims: [{name: gpu}]}}]
      - {apiVersion: v1, kind: Pod, metadata: {name: b}, spec: *member}
  - expect: {claim: {devices: [remote], reservedFor: [team]}}
  - apply:
      apiVersion: resource.k8s.io/v1
      kind: ResourceSlice
      metadata: {name: spare}
      spec:
        driver: gpu.example.com
        nodeName: n1
        pool: {name: spare, generation: 1, resourceSliceCount: 1}
        devices: [{name: local}]
  - subresource: status
    patch:
      kind: ResourceClaim
      metadata: {name: gpu}
      status:
        devices:
          - driver: gpu.example.com
            pool: n1
            device: remote
            conditions:
              - {type: Broken, status: "True", reason: Unplugged, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
  - expect: {container: {state: running, cdiDevices: [gpu.example.com/device=local]}}
    count: 2
