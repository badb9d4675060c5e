apiVersion: fauxlet/v1
kind: Scenario
description: The pod resources API lists the devices of containers and sidecars, after a restart too, until their pod has ended.
drivers:
  - {name: gpu.example.com, devices: 1}
devicePlugins:
  - {resource: example.com/fpga, devices: 2}
steps:
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: gpu}
        spec: {devices: {requests: [{name: one, exactly: {deviceClassName: gpu.example.com}}]}}
      - apiVersion: v1
        kind: Pod
        metadata: {name: user}
        spec:
          restartPolicy: Never
          resourceClaims: [{name: mine, resourceClaimName: gpu}]
          initContainers:
            - {name: setup, image: app, resources: {claims: [{name: mine}]}}
            - {name: sidecar, image: app, restartPolicy: Always, resources: {limits: {example.com/fpga: 2}}}
          containers: [{name: main, image: app, resources: {claims: [{name: mine}]}}]
  - expect: {container: {pod: user, name: main, state: running}}
  - expect: &claimed
      podResources:
        pod: user
        container: main
        node: n1
        devices: {$length: 0}
        claims:
          - name: gpu
            devices: [{driver: gpu.example.com, pool: n1, device: dev-0, cdiDevices: [gpu.example.com/device=dev-0]}]
  - expect: &granted {podResources: {container: sidecar, devices: {example.com/fpga: [dev-0, dev-1]}, claims: []}}
  - expect: {podResources: {}}
    count: 2
  - stop: kubelet/n1
  - expect: {podResources: {}}
    count: 0
  - start: kubelet/n1
  - expect: *claimed
  - expect: *granted
  - restart: driver/gpu.example.com # so that it publishes what the new kubelet has wiped
  - exit: {pod: user, container: main}
  - expect: {object: {kind: Pod, status: {phase: Succeeded}}}
  - expect: {podResources: {}}
    count: 0
