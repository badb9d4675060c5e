apiVersion: fauxlet/v1
kind: Scenario
description: Pods go to the emptier node, unless a Service selects them and another of its pods is there.
cluster:
  nodes: [{name: large, cpus: 64}, {name: small, cpus: 4}]
steps:
  - apply: {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {selector: {app: web}, ports: [{port: 80}]}}
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: first, labels: {app: web}}
      spec: &spec {containers: [{name: main, image: app, resources: {requests: {cpu: 500m}}}]}
  - expect: {object: {kind: Pod, metadata: {name: first}, spec: {nodeName: large}}}
  - apply: {apiVersion: v1, kind: Pod, metadata: {name: other, labels: {app: other}}, spec: *spec}
  - expect: {object: {kind: Pod, metadata: {name: other}, spec: {nodeName: large}}}
  - apply: {apiVersion: v1, kind: Pod, metadata: {name: second, labels: {app: web}}, spec: *spec}
  - expect: {object: {kind: Pod, metadata: {name: second}, spec: {nodeName: small}}}
