apiVersion: fauxlet/v1
kind: Scenario
description: Three pods that want two widgets each get a node each, and the speed that their claims ask for.
cluster: {nodes: 3}
programs:
  busybox: {host: true}
steps:
  - helm: {chart: ../chart, release: widgets, namespace: kube-system, values: {widgets: 2}}
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaimTemplate
        metadata: {name: pair}
        spec:
          spec:
            devices:
              requests: [{name: widgets, exactly: {deviceClassName: widget.example.com, count: 2}}]
              config: [{opaque: {driver: widget.example.com, parameters: {speed: fast}}}]
      - apiVersion: apps/v1
        kind: Deployment
        metadata: {name: user}
        spec:
          replicas: 3
          selector: {matchLabels: {app: user}}
          template:
            metadata: {labels: {app: user}}
            spec:
              resourceClaims: [{name: pair, resourceClaimTemplateName: pair}]
              containers:
                - name: main
                  image: busybox
                  command: [sh, -c, "echo $WIDGET_0 $WIDGET_1; trap exit TERM; sleep 1000 & wait"]
                  resources: {claims: [{name: pair}]}
  - expect: {container: {name: main, node: n1, log: {$contains: fast fast}}}
  - expect: {container: {name: main, node: n2, log: {$contains: fast fast}}}
  - expect: {container: {name: main, node: n3, log: {$contains: fast fast}}}
  - delete: deployment/user
  - expect: {call: {method: NodeUnprepareResources, failed: false}}
    count: 3
