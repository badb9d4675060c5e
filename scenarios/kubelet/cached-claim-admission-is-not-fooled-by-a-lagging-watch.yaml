apiVersion: fauxlet/v1
kind: Scenario
description: The kubelet's cache shows the claim without its reservation. A live read overrules it, and the pod runs.
cluster: {claimAdmission: cached}
drivers:
  - {name: gpu.example.com, devices: 1}
steps:
  - apply:
      apiVersion: resource.k8s.io/v1
      kind: ResourceClaim
      metadata: {name: gpu}
      spec: {devices: {requests: [{name: one, exactly: {deviceClassName: gpu.example.com}}]}}
  - wait: 1s
  - fault: {watch: kubelet/n1, resource: resourceclaims, delay: 1m}
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: trainer}
      spec:
        resourceClaims: [{name: gpu, resourceClaimName: gpu}]
        containers: [{name: main, image: app, resources: {claims: [{name: gpu}]}}]
  - expect: {container: {pod: trainer, state: running, cdiDevices: [gpu.example.com/device=dev-0]}}
    within: 5s
  - expect: {event: {about: pod/trainer, type: Warning}}
    count: 0
