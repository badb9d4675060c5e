apiVersion: fauxlet/v1
kind: Scenario
description: A kubelet tries a failed prepare again after 60 to 90 s.
steps:
  - helm: {chart: ../driver/chart, release: widgets, namespace: kube-system}
  - fault: {driver: widget.example.com, method: NodePrepareResources, claimError: not yet, times: 1}
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: widget}
        spec: {devices: {requests: [{name: widget, exactly: {deviceClassName: widget.example.com}}]}}
      - apiVersion: v1
        kind: Pod
        metadata: {name: user}
        spec:
          resourceClaims: [{name: widget, resourceClaimName: widget}]
          containers: [{name: main, image: app, resources: {claims: [{name: widget}]}}]
  - expect: {event: {reason: FailedPrepareDynamicResources}}
  - {expect: {container: {pod: user, state: running}}, count: 0, for: 55s}
  - {expect: {container: {pod: user, state: running}}, within: 40s}
