apiVersion: fauxlet/v1
kind: Scenario
description: >
  From 1.35 on, a pool keeps its counters in a slice of their own. Its devices count only once all of its slices are
  there, and then no more partitions are handed out than the counters cover.
cluster: {kubernetes: "1.36"}
drivers:
  - {name: gpu.example.com}
steps:
  - name: counters beside devices are refused
    apply:
      apiVersion: resource.k8s.io/v1
      kind: ResourceSlice
      metadata: {name: both}
      spec:
        driver: gpu.example.com
        nodeName: n1
        pool: {name: n1, generation: 1, resourceSliceCount: 1}
        sharedCounters: &counters [{name: card, counters: {memory: {value: 80Gi}}}]
        devices: [{name: whole}]
    refused: {code: 422, message: {$contains: only one of `sharedCounters` or `devices` is allowed}}
  - apply:
      - {apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: gpu}}
      - apiVersion: resource.k8s.io/v1
        kind: ResourceSlice
        metadata: {name: partitions}
        spec:
          driver: gpu.example.com
          nodeName: n1
          pool: &pool {name: n1, generation: 1, resourceSliceCount: 2}
          devices:
            - {name: half-0, consumesCounters: &half [{counterSet: card, counters: {memory: {value: 40Gi}}}]}
            - {name: whole, consumesCounters: [{counterSet: card, counters: {memory: {value: 80Gi}}}]}
            - {name: half-1, consumesCounters: *half}
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaimTemplate
        metadata: {name: gpu}
        spec: {spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}}
      - apiVersion: batch/v1
        kind: Job
        metadata: {name: trainers}
        spec:
          parallelism: 3
          completions: 3
          template:
            spec:
              restartPolicy: Never
              resourceClaims: [{name: gpu, resourceClaimTemplateName: gpu}]
              containers: [{name: main, image: app, resources: {claims: [{name: gpu}]}}]
  - expect: {claim: {allocated: false}}
    count: 3
    for: 1m
  - apply:
      apiVersion: resource.k8s.io/v1
      kind: ResourceSlice
      metadata: {name: counters}
      spec: {driver: gpu.example.com, nodeName: n1, pool: *pool, sharedCounters: *counters}
  - expect: {claim: {devices: [{$matches: ^half-}]}}
    count: 2
  - expect: {claim: {allocated: false}}
    count: 1
    for: 1m
