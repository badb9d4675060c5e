apiVersion: fauxlet/v1
kind: Scenario
description: After an idle hour the driver has not restarted, and its token still lets it read a claim.
steps:
  - helm: {chart: ../driver/chart, release: widgets, namespace: kube-system}
  - wait: 1h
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
  - expect: {container: {pod: user, state: running}}
  - expect: {container: {name: plugin, state: running, restarts: 0}}
