apiVersion: fauxlet/v1
kind: Scenario
name: runtime-reads-other-folders-mended
description: >
  The runtime reads /var/run/cdi too.
cluster:
  runtime: {cdiSpecDirs: [/opt/cdi, /var/run/cdi]}
drivers:
  - {name: gpu.example.com, devices: 1}
steps:
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: gpu}
        spec: {devices: {requests: [{name: one, exactly: {deviceClassName: gpu.example.com}}]}}
      - apiVersion: v1
        kind: Pod
        metadata: {name: trainer}
        spec:
          resourceClaims: [{name: gpu, resourceClaimName: gpu}]
          containers: [{name: main, image: app, resources: {claims: [{name: gpu}]}}]
  - expect: {container: {pod: trainer, state: running, cdiDevices: [gpu.example.com/device=dev-0]}}
