apiVersion: fauxlet/v1
kind: Scenario
description: A Service's Endpoints and EndpointSlices list the pods that it selects, and go with it.
steps:
  - apply:
      - apiVersion: v1
        kind: Service
        metadata: {name: web}
        spec: {selector: {app: web}, ports: [{port: 443, targetPort: https}]}
      - apiVersion: v1
        kind: Pod
        metadata: {name: ready, labels: {app: web}}
        spec: &spec {containers: [{name: main, image: app, ports: [{name: https, containerPort: 8443}]}]}
      - apiVersion: v1
        kind: Pod
        metadata: {name: gated, labels: {app: web}}
        spec: {<<: *spec, readinessGates: [{conditionType: example.com/warm}]}
      - {apiVersion: v1, kind: Pod, metadata: {name: other, labels: {app: db}}, spec: *spec}
  - expect:
      object:
        kind: EndpointSlice
        metadata: {generateName: web-, labels: {kubernetes.io/service-name: web}}
        ports: [{port: 8443}]
        endpoints:
          - {targetRef: {name: ready}, conditions: {ready: true}}
          - {targetRef: {name: gated}, conditions: {ready: false}}
  - expect:
      object:
        kind: Endpoints
        subsets: [{addresses: [{targetRef: {name: ready}}], notReadyAddresses: [{targetRef: {name: gated}}]}]
  - delete: pod/ready
  - expect: {object: {kind: EndpointSlice, endpoints: [{targetRef: {name: gated}}]}}
  - delete: service/web
  - expect: {object: {kind: EndpointSlice}}
    count: 0
  - expect: {object: {kind: Endpoints}}
    count: 0
