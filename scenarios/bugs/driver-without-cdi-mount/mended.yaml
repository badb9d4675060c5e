apiVersion: fauxlet/v1
kind: Scenario
name: driver-without-cdi-mount-mended
description: >
  The driver mounts the node's /var/run/cdi, as its own manifests do.
steps:
  - install: cpu-driver
    args: [--cpu-device-mode=individual]
  - expect: {container: {name: dracpu, ready: true, mounts: {/var/run/cdi: {$contains: /run/cdi}}}}
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: cpus}
        spec: {devices: {requests: [{name: cpus, exactly: {deviceClassName: dra.cpu}}]}}
      - apiVersion: v1
        kind: Pod
        metadata: {name: pinned}
        spec:
          resourceClaims: [{name: cpus, resourceClaimName: cpus}]
          containers: [{name: main, image: app, resources: {claims: [{name: cpus}]}}]
  - expect: {container: {pod: pinned, state: running, cdiDevices: {$length: 1}}}
