apiVersion: fauxlet/v1
kind: Scenario
name: native-cpu-mapping-broken
description: >
  An outside scheduler ties a claim of the CPU driver to a container by mapping `cpu` in extendedResourceClaimStatus.
  The claim is prepared and its CDI spec is written, but the kubelet skips mappings of native resources. The container
  gets no DRA_CPUSET_* variable and runs as a shared one, on every CPU except its own. Nothing warns.
cluster:
  featureGates: {DRAExtendedResource: true}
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
          containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
  - patch:
      kind: ResourceClaim
      metadata: {name: cpus}
      status:
        allocation: {devices: {results: [{request: cpus, driver: dra.cpu, pool: n1, device: cpudev001}]}}
        reservedFor: [{resource: pods, name: pinned, uid: "${{ pod/pinned .metadata.uid }}"}]
    subresource: status
  - patch:
      kind: Pod
      metadata: {name: pinned}
      status:
        extendedResourceClaimStatus:
          resourceClaimName: cpus
          requestMappings: [{containerName: main, resourceName: cpu, requestName: cpus}]
    subresource: status
  - apply: {apiVersion: v1, kind: Binding, metadata: {name: pinned}, target: {kind: Node, name: n1}}
  - expect: {call: {method: NodePrepareResources, failed: false}}
  - expect: {file: {path: "/var/run/cdi/dra.k8s.io-cpu_claim-${{ resourceclaim/cpus .metadata.uid }}.json"}}
  - expect:
      container:
        pod: pinned
        state: running
        cdiDevices: []
        env: {$cel: '!self.exists(name, name.startsWith("DRA_CPUSET_"))'}
        cpuset: 0,2-7
  - expect: {event: {about: pod/pinned, type: Warning}}
    count: 0
