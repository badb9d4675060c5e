apiVersion: fauxlet/v1
kind: Scenario
name: runtime-reads-other-folders-broken
description: >
  The driver writes a valid spec into /var/run/cdi, which is not among the runtime's cdi_spec_dirs.
cluster:
  runtime: {cdiSpecDirs: [/opt/cdi]}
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
  - expect: {container: {pod: trainer, reason: CreateContainerError, message: {$contains: unresolvable CDI devices}}}
