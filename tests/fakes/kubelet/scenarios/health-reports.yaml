apiVersion: fauxlet/v1
kind: Scenario
description: A report counts for its own time or 30 s, the newer of two instances is believed, and a device ID is listed once.
cluster:
  kubernetes: "1.36"
  nodes:
    - name: n1
      files:
        /etc/cdi/common.json: |
          {"cdiVersion": "0.5.0", "kind": "example.com/gpu", "devices": [{"name": "common", "containerEdits": {"env": ["A=1"]}}]}
programs: {driver: {builtin: laconic-driver}}
steps:
  - apply:
      - {apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: gpu}}
      - apiVersion: v1
        kind: Pod
        metadata: {name: old}
        spec:
          volumes: &registry [{name: registry, hostPath: {path: /var/lib/kubelet/plugins_registry}}]
          containers:
            - &driver
              name: main
              image: driver
              env: [{name: TIMEOUT, value: 5m}, {name: MESSAGE, value: long}]
              volumeMounts: [{name: registry, mountPath: /registry}]
  - expect: {container: {pod: old, state: running}}
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceSlice
        metadata: {name: gpus}
        spec:
          driver: gpu.example.com
          nodeName: n1
          pool: {name: n1, generation: 1, resourceSliceCount: 1}
          devices: [{name: dev-0}, {name: dev-1}]
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: gpu}
        spec: {devices: {requests: [{name: both, exactly: {deviceClassName: gpu, count: 2}}]}}
      - &user
        apiVersion: v1
        kind: Pod
        metadata: {name: user}
        spec:
          resourceClaims: [{name: gpu, resourceClaimName: gpu}]
          containers: [{name: main, image: app, resources: {claims: [{name: gpu}]}}]
  - expect:
      object:
        kind: Pod
        status:
          containerStatuses:
            - allocatedResourcesStatus:
                - resources:
                    - &cut {resourceID: gpu.example.com/n1/dev-0, health: Unhealthy, message: {$matches: '^x{1000}x{20}\.\.\.$'}}
                    - {resourceID: gpu.example.com/n1/dev-1, health: Healthy}
    for: 20s
  - expect: &half-lapsed
      object: {kind: Pod, status: {containerStatuses: [{allocatedResourcesStatus: [{resources: [*cut, {health: Unknown}]}]}]}}
    within: 15s

  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: new}
      spec:
        volumes: *registry
        containers: [{<<: *driver, env: [{name: MESSAGE, value: newer}]}]
  - expect:
      object:
        kind: Pod
        status: {containerStatuses: [{allocatedResourcesStatus: [{resources: [{message: newer}, {health: Healthy}]}]}]}
  - delete: pod/new
  - expect: *half-lapsed
    within: 10s
  - expect:
      object: {kind: Pod, status: {containerStatuses: [{allocatedResourcesStatus: [{resources: [{health: Unknown}, {health: Unknown}]}]}]}}
    within: 5m

  - delete: pod/user
  - expect: {object: {kind: Pod, metadata: {name: user}}}
    count: 0
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: sharing}
      spec:
        volumes: *registry
        containers: [{<<: *driver, env: [{name: SHARED_ID, value: example.com/gpu=common}]}]
  - expect: {container: {pod: sharing, state: running}}
  - wait: 2s
  - apply: *user
  - expect:
      object:
        kind: Pod
        status:
          containerStatuses: [{allocatedResourcesStatus: [{resources: [{resourceID: example.com/gpu=common, health: Unhealthy}]}]}]
    within: 20s
