apiVersion: fauxlet/v1
kind: Scenario
description: >
  With ResourceHealthStatus, a container's status lists its devices. Those of a driver that reports no health are Unknown,
  and leave the status with their claim.
cluster: {featureGates: {ResourceHealthStatus: true}}
drivers:
  - {name: gpu.example.com, devices: 1}
devicePlugins:
  - {resource: example.com/fpga, devices: 1}
steps:
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaimTemplate
        metadata: {name: gpu}
        spec: {spec: {devices: {requests: [{name: one, exactly: {deviceClassName: gpu.example.com}}]}}}
      - apiVersion: v1
        kind: Pod
        metadata: {name: user}
        spec:
          restartPolicy: Never
          resourceClaims: [{name: gpu, resourceClaimTemplateName: gpu}]
          containers:
            - {name: whole, image: app, resources: {claims: [{name: gpu}]}}
            - {name: part, image: app, resources: {claims: [{name: gpu, request: one}]}}
            - {name: classic, image: app, resources: {limits: {example.com/fpga: 1}}}
            - {name: plain, image: app}
  - expect:
      object:
        kind: Pod
        status:
          phase: Running
          containerStatuses:
            - name: whole
              allocatedResourcesStatus:
                - {name: "claim:gpu", resources: &gpu [{resourceID: gpu.example.com/device=dev-0, health: Unknown}]}
            - {name: part, allocatedResourcesStatus: [{name: "claim:gpu/one", resources: *gpu}]}
            - &classic
              name: classic
              allocatedResourcesStatus: [{name: example.com/fpga, resources: [{resourceID: dev-0, health: Healthy}]}]
            - {name: plain, allocatedResourcesStatus: null}
    within: 30s
  - exit: {pod: user, container: whole, code: 1}
  - exit: {pod: user, container: part}
  - exit: {pod: user, container: classic}
  - exit: {pod: user, container: plain}
  - expect:
      object:
        kind: Pod
        status:
          phase: Failed
          containerStatuses:
            - {name: whole, allocatedResourcesStatus: null}
            - {name: part, allocatedResourcesStatus: null}
            - *classic
            - {name: plain}
    within: 30s
