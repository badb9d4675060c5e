apiVersion: fauxlet/v1
kind: Scenario
description: A pod that tolerates a taint for five minutes is evicted then, and its claim is unprepared.
steps:
  - helm: {chart: ../driver/chart, release: widgets, namespace: kube-system}
  - patch:
      kind: DaemonSet
      metadata: {name: widgets, namespace: kube-system}
      spec: {template: {spec: {tolerations: [{operator: Exists}]}}}
  - wait: 5s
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
          tolerations: [{key: drain, operator: Exists, effect: NoExecute, tolerationSeconds: 300}]
  - expect: {container: {pod: user, state: running}}
  - patch: {kind: Node, metadata: {name: n1}, spec: {taints: [{key: drain, effect: NoExecute}]}}
  - {expect: {container: {pod: user, state: running}}, for: 4m58s}
  - expect: {call: {method: NodeUnprepareResources, failed: false}}
