apiVersion: fauxlet/v1
kind: Scenario
description: >
  In a cluster too large to examine whole, every device is still found, and the pods that are left over get devices
  as soon as there are more.
cluster: {nodes: [{name: worker, count: 60}]}
drivers:
  - {name: gpu.example.com, devices: 2}
steps:
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaimTemplate
        metadata: {name: gpu}
        spec: {spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu.example.com}}]}}}
      - apiVersion: apps/v1
        kind: Deployment
        metadata: {name: workers}
        spec:
          replicas: 150
          selector: {matchLabels: {app: worker}}
          template:
            metadata: {labels: {app: worker}}
            spec:
              resourceClaims: [{name: gpu, resourceClaimTemplateName: gpu}]
              containers: [{name: main, image: app, resources: {claims: [{name: gpu}]}}]
  - expect: {container: {state: running}}
    count: 120
  - expect: {object: {kind: Pod, status: {conditions: [{message: {$contains: 60 cannot allocate all claims}}]}}}
    count: 30
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceSlice
        metadata: {name: more}
        spec:
          driver: gpu.example.com
          pool: {name: more, generation: 1, resourceSliceCount: 1}
          nodeName: worker-7
          devices:
            - {name: more-00}
            - {name: more-01}
            - {name: more-02}
            - {name: more-03}
            - {name: more-04}
            - {name: more-05}
            - {name: more-06}
            - {name: more-07}
            - {name: more-08}
            - {name: more-09}
            - {name: more-10}
            - {name: more-11}
  - expect: {container: {state: running}}
    count: 132
    within: 10s
