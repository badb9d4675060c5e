apiVersion: fauxlet/v1
kind: Scenario
description: >
  A pod goes to the one node that has both its device and room for its volume. Its device is allocated only once the
  volume is bound.
cluster: {nodes: 3}
drivers:
  - {name: gpu.example.com, devices: 1, nodes: [n1, n2]}
csiDrivers:
  - {name: disk.example.com, nodes: [n2, n3]}
steps:
  - fault: {driver: disk.example.com, method: CreateVolume, node: n2, delay: 30s, times: 1}
  - apply:
      - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, storageClassName: disk.example.com}}
      - {apiVersion: resource.k8s.io/v1, kind: ResourceClaim, metadata: {name: gpu}, spec: {devices: {requests: [{name: one, exactly: {deviceClassName: gpu.example.com}}]}}}
      - apiVersion: v1
        kind: Pod
        metadata: {name: user}
        spec:
          resourceClaims: [{name: gpu, resourceClaimName: gpu}]
          volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
          containers: [{name: main, image: app, resources: {claims: [{name: gpu}]}, volumeMounts: [{name: data, mountPath: /data}]}]
  - expect: {call: {method: CreateVolume, node: n2}}
  - expect: {claim: {name: gpu, allocated: false}}
    for: 20s
  - expect: {container: {pod: user, node: n2, state: running, cdiDevices: [gpu.example.com/device=dev-0]}}
