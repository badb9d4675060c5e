apiVersion: fauxlet/v1
kind: Scenario
description: From 1.35 on, a node that meets an earlier subrequest wins over emptier nodes that meet only a later one.
cluster:
  kubernetes: "1.35"
  nodes: [{name: old, count: 3, cpus: 64}, {name: new, cpus: 2}]
drivers:
  - {name: old.example.com, nodes: [old-1, old-2, old-3], devices: 1}
  - {name: new.example.com, nodes: [new], devices: 1}
steps:
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: gpu}
        spec:
          devices:
            requests:
              - name: gpu
                firstAvailable:
                  - {name: new, deviceClassName: new.example.com}
                  - {name: old, deviceClassName: old.example.com}
      - apiVersion: v1
        kind: Pod
        metadata: {name: trainer}
        spec:
          resourceClaims: [{name: gpu, resourceClaimName: gpu}]
          containers: [{name: main, image: app, resources: {claims: [{name: gpu}]}}]
  - expect: {container: {pod: trainer, node: new, state: running}}
