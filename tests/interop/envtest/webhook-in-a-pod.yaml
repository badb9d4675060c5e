apiVersion: fauxlet/v1
kind: Scenario
description: A chart's webhook gets its certificate, and is called through its Service for as long as it has a ready pod.
steps:
  - install: cert-manager
  - helm: {chart: chart, namespace: widgets, values: {replicas: 2}}
  - expect: {container: {name: webhook, ready: true}}
    count: 2
  - apply: {apiVersion: example.com/v1, kind: Widget, metadata: {name: lucky}, spec: {size: 7}}
  - apply: {apiVersion: example.com/v1, kind: Widget, metadata: {name: unlucky}, spec: {size: 13}}
    refused: {code: 403, message: {$contains: 13 is unlucky}}
  - run: kubectl get widgets -o name
    output: widget.example.com/lucky
  - run: kubectl logs -n widgets deployment/widgets
    output: {$contains: Serving webhook server}
  - helm: {chart: chart, namespace: widgets, values: {replicas: 0}}
  - apply: {apiVersion: example.com/v1, kind: Widget, metadata: {name: late}, spec: {size: 7}}
    refused: {code: 500, message: {$contains: no endpoints available}}
