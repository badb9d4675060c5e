apiVersion: fauxlet/v1
kind: Scenario
description: A pod's claim is reserved for it, and the device reaches its container.

# A scripted driver with two devices on each node, and a DeviceClass of its name.
cluster: {nodes: 2}
drivers:
  - {name: gpu.example.com, devices: 2}

steps:
  # `apply` also takes the path of a file or a folder of manifests.
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: gpu}
        spec:
          devices:
            requests:
              - {name: one, exactly: {deviceClassName: gpu.example.com}}
      - apiVersion: v1
        kind: Pod
        metadata: {name: trainer}
        spec:
          resourceClaims:
            - {name: gpu, resourceClaimName: gpu}
          containers:
            - name: main
              image: trainer:1
              # Remove the next line: the pod still starts, and fauxlet tells why it has no device.
              resources: {claims: [{name: gpu}]}

  - expect:
      claim: {name: gpu, reservedFor: [trainer]}
  - expect:
      container: {pod: trainer, state: running, cdiDevices: [{$contains: gpu.example.com/device=}]}
