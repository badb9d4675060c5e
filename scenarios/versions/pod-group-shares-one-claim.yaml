apiVersion: fauxlet/v1
kind: Scenario
description: >
  A claim that a PodGroup lists is generated once, is reserved for the group, serves all of its pods and lasts until
  the group goes, which waits for them.
cluster:
  kubernetes: "1.36"
  featureGates: {GenericWorkload: true, GangScheduling: true, DRAWorkloadResourceClaims: true}
  nodes: 2
drivers:
  - {name: gpu.example.com, devices: 1}
steps:
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaimTemplate
        metadata: {name: one-gpu}
        spec: {spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu.example.com}}]}}}
      - apiVersion: apps/v1
        kind: Deployment
        metadata: {name: workers}
        spec:
          replicas: 3
          selector: {matchLabels: {app: worker}}
          template:
            metadata: {labels: {app: worker}}
            spec:
              schedulingGroup: {podGroupName: team}
              resourceClaims: &claims [{name: gpu, resourceClaimTemplateName: one-gpu}]
              containers: [{name: main, image: app, resources: {claims: [{name: gpu}]}}]
  - name: the pods wait for their group
    expect: {claim: {}}
    count: 0
  - apply:
      apiVersion: scheduling.k8s.io/v1alpha2
      kind: PodGroup
      metadata: {name: team}
      spec: {schedulingPolicy: {gang: {minCount: 2}}, resourceClaims: *claims}
  - expect: {container: {state: running, cdiDevices: [gpu.example.com/device=dev-0]}}
    count: 3
  - expect: {claim: {}}
    count: 1
  - expect: {claim: {owner: team, reservedFor: [team]}}
  - expect: {object: {kind: PodGroup, status: {conditions: [{type: PodGroupScheduled, status: "True"}]}}}
  - delete: podgroup/team
    cascade: background
  - expect: {claim: {allocated: true}}
    for: 1m
  - delete: deployment/workers
  - expect: {object: {kind: PodGroup}}
    count: 0
  - expect: {claim: {}}
    count: 0
