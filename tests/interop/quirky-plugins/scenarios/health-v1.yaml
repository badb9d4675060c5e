apiVersion: fauxlet/v1
kind: Scenario
description: A 1.37 kubelet reads health from v1.DRAResourceHealth.
cluster:
  kubernetes: "1.37"
steps:
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: plugin}
      spec:
        volumes: [{name: k, hostPath: {path: /var/lib/kubelet}}, {name: nri, hostPath: {path: /var/run/nri}}]
        containers: [{name: plugin, image: plugins, args: [health-v1], volumeMounts: [{name: k, mountPath: /var/lib/kubelet}, {name: nri, mountPath: /var/run/nri}]}]
  - expect: {container: {pod: plugin, log: {$contains: "registered true"}}}
    within: 10s
  - apply:
      - {apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: card.example.com}}
      - {apiVersion: resource.k8s.io/v1, kind: ResourceSlice, metadata: {name: cards}, spec: {driver: card.example.com, nodeName: n1, pool: {name: n1, generation: 1, resourceSliceCount: 1}, devices: [{name: a}]}}
  - apply: ../../../../scenarios/kubelet/manifests/card-user.yaml
  - expect: {object: {kind: Pod, metadata: {name: user}, status: {containerStatuses: [{allocatedResourcesStatus: [{resources: [{health: Unhealthy}]}]}]}}}
    within: 10s
