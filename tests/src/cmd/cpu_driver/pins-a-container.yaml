apiVersion: fauxlet/v1
kind: Scenario
description: The built driver, from the manifests that it prints, over real sockets. program.sh supplies both.
cluster:
  featureGates: {DRAConsumableCapacity: true}
  nodes:
    - {name: n1, topology: {sockets: 1, cores: 4}}
steps:
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: shared}
      spec: {containers: [{name: main, image: app}]}
  - expect: {container: {pod: shared, state: running}}
  - apply: manifests.yaml
  - name: NRI tells it of a container that came before it
    expect: {container: {pod: shared, cpuset: "0-3"}}
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: pair}
        spec:
          devices:
            requests:
              - {name: cpus, exactly: {deviceClassName: dra.cpu, capacity: {requests: {dra.cpu/cpu: "2"}}}}
      - apiVersion: v1
        kind: Pod
        metadata: {name: pinned}
        spec:
          resourceClaims: [{name: cpus, resourceClaimName: pair}]
          containers: [{name: main, image: app, resources: {claims: [{name: cpus}]}}]
  - expect: {container: {pod: pinned, state: running, cpuset: "0-1"}}
  - expect: {container: {pod: shared, cpuset: "2-3"}}
  - delete: pod/pinned
  - expect: {call: {method: NodeUnprepareResources, claims: [pair], failed: false}}
  - expect: {file: {path: {$contains: /var/run/cdi/}}}
    count: 0
  - name: SIGTERM ends it long before its grace period does
    delete: {kind: DaemonSet, namespace: kube-system, labels: {app: dracpu}}
  - expect: {container: {name: dracpu}}
    count: 0
    within: 25s
