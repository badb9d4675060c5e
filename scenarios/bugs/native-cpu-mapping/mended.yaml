apiVersion: fauxlet/v1
kind: Scenario
name: native-cpu-mapping-mended
description: >
  The pod names the claim in resourceClaims and the container in resources.claims, and it is pinned to its CPU.
steps:
  - install: cpu-driver
    args: [--cpu-device-mode=individual]
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: cpus}
        spec: {devices: {requests: [{name: cpus, exactly: {deviceClassName: dra.cpu}}]}}
      - apiVersion: v1
        kind: Pod
        metadata: {name: pinned}
        spec:
          schedulerName: outside
          resourceClaims: [{name: cpus, resourceClaimName: cpus}]
          containers: [{name: main, image: app, resources: {requests: {cpu: 1}, claims: [{name: cpus}]}}]
  - patch:
      kind: ResourceClaim
      metadata: {name: cpus}
      status:
        allocation: {devices: {results: [{request: cpus, driver: dra.cpu, pool: n1, device: cpudev001}]}}
        reservedFor: [{resource: pods, name: pinned, uid: "${{ pod/pinned .metadata.uid }}"}]
    subresource: status
  - apply: {apiVersion: v1, kind: Binding, metadata: {name: pinned}, target: {kind: Node, name: n1}}
  - expect:
      container:
        pod: pinned
        state: running
        env: {$cel: 'self["DRA_CPUSET_${{ resourceclaim/cpus .metadata.uid }}"] == "1"'}
        cpuset: "1"
