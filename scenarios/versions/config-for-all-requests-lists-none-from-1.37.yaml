apiVersion: fauxlet/v1
kind: Scenario
description: On 1.37, a class's configuration for a claim's only request lists no requests, which means all.
cluster: {kubernetes: "1.37"}
drivers: [{name: card.example.com, devices: 1}]
steps:
  - apply:
      apiVersion: resource.k8s.io/v1
      kind: DeviceClass
      metadata: {name: card.example.com}
      spec: {config: [{opaque: {driver: card.example.com, parameters: {mode: fast}}}]}
  - wait: 2s
  - apply: ../kubelet/manifests/card-user.yaml
  - expect: {object: {kind: ResourceClaim, status: {allocation: {devices: {config: [{source: FromClass, requests: null}]}}}}}
    within: 20s
