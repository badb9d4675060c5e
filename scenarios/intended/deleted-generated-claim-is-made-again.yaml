apiVersion: fauxlet/v1
kind: Scenario
description: >
  A waiting pod whose generated claim is deleted gets another. Kubernetes 1.34 means to do so, but can leave the pod
  waiting for a claim that never comes.
drivers:
  - {name: gpu.example.com, devices: 1}
steps:
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaimTemplate
        metadata: {name: gpu}
        spec: {spec: {devices: {requests: [{name: one, exactly: {deviceClassName: gpu.example.com}}]}}}
      - apiVersion: v1
        kind: Pod
        metadata: {name: gated}
        spec:
          schedulingGates: [{name: example.com/later}]
          resourceClaims: [{name: gpu, resourceClaimTemplateName: gpu}]
          containers: [{name: main, image: app, resources: {claims: [{name: gpu}]}}]
  - expect: {object: {kind: Pod, status: {resourceClaimStatuses: {$length: 1}}}}
  - delete: "resourceclaim/${{ pod/gated .status.resourceClaimStatuses[0].resourceClaimName }}"
  - patch: {kind: Pod, metadata: {name: gated}, spec: {schedulingGates: null}}
  - expect: {container: {pod: gated, state: running, cdiDevices: [gpu.example.com/device=dev-0]}}
  - expect: {claim: {owner: gated}}
    count: 1
