apiVersion: fauxlet/v1
kind: Scenario
name: bound-without-reservation-broken
description: >
  An outside scheduler allocates a claim and binds the pod, but does not reserve the claim for it. That goes unseen as
  long as kube-controller-manager adds the reservation. While it is down, the pod never starts.
drivers:
  - {name: gpu.example.com, devices: 1}
steps:
  - stop: controller-manager
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: gpu}
        spec: {devices: {requests: [{name: one, exactly: {deviceClassName: gpu.example.com}}]}}
      - apiVersion: v1
        kind: Pod
        metadata: {name: trainer}
        spec:
          schedulerName: outside
          resourceClaims: [{name: gpu, resourceClaimName: gpu}]
          containers: [{name: main, image: app, resources: {claims: [{name: gpu}]}}]
  - patch:
      kind: ResourceClaim
      metadata: {name: gpu}
      status:
        allocation: {devices: {results: [{request: one, driver: gpu.example.com, pool: n1, device: dev-0}]}}
    subresource: status
  - apply: {apiVersion: v1, kind: Binding, metadata: {name: trainer}, target: {kind: Node, name: n1}}
  - expect: {event: {about: pod/trainer, message: {$contains: is not allowed to use ResourceClaim gpu}}}
  - expect: {container: {pod: trainer, reason: ContainerCreating}}
    for: 5m
  - expect: {call: {method: NodePrepareResources}}
    count: 0
