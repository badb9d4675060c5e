apiVersion: fauxlet/v1
kind: Scenario
description: >
  A gang of three, each pod with a device of its own, takes none of two free devices, so a single pod can have one. It
  starts when all three are free.
cluster: {kubernetes: "1.37", featureGates: {GenericWorkload: true}, nodes: 3}
drivers:
  - {name: gpu.example.com, devices: 1}
steps:
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaimTemplate
        metadata: {name: gpu}
        spec: {spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu.example.com}}]}}}
      - apiVersion: v1
        kind: Pod
        metadata: {name: early}
        spec: &spec
          resourceClaims: [{name: gpu, resourceClaimTemplateName: gpu}]
          containers: [{name: main, image: app, resources: {claims: [{name: gpu}]}}]
  - expect: {container: {pod: early, state: running}}
  - apply:
      - apiVersion: scheduling.k8s.io/v1beta1
        kind: PodGroup
        metadata: {name: team}
        spec: {schedulingPolicy: {gang: {minCount: 3}}}
      - {apiVersion: v1, kind: Pod, metadata: {name: a}, spec: &member {<<: *spec, schedulingGroup: {podGroupName: team}}}
      - {apiVersion: v1, kind: Pod, metadata: {name: b}, spec: *member}
      - {apiVersion: v1, kind: Pod, metadata: {name: c}, spec: *member}
  - expect: {event: {reason: FailedScheduling, message: {$contains: 2 of the 3 pods that it needs find room}}}
  - expect: {object: {kind: PodGroup, status: {conditions: [{status: "False", reason: Unschedulable}]}}}
  - apply: {apiVersion: v1, kind: Pod, metadata: {name: late}, spec: *spec}
  - expect: {container: {pod: late, state: running}}
  - delete: pod/early
  - expect: {claim: {allocated: true}}
    count: 1
    for: 10m
  - delete: pod/late
  - expect: {container: {pod: {$anyOf: [a, b, c]}, state: running}}
    count: 3
    within: 1m
  - expect: {object: {kind: PodGroup, status: {conditions: [{type: PodGroupInitiallyScheduled, status: "True"}]}}}
