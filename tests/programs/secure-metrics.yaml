apiVersion: fauxlet/v1
kind: Scenario
description: As kubebuilder sets it up, metrics are behind HTTPS and a token, on a port that only a Service names.
programs: {exporter: {exec: tools/secure-metrics}}
steps:
  - apply:
      - apiVersion: v1
        kind: Pod
        metadata: {name: manager, labels: {app: manager}}
        spec: {terminationGracePeriodSeconds: 0, containers: [{name: main, image: exporter, args: ["8443"]}]}
      - {apiVersion: v1, kind: Service, metadata: {name: metrics}, spec: {selector: {app: manager}, ports: [{port: 8443}]}}
  - {expect: {metric: {name: reconciles_total, value: 7}}, within: 1m}
