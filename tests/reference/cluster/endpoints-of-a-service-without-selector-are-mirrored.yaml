apiVersion: fauxlet/v1
kind: Scenario
description: Endpoints that a user writes for a Service without a selector get an EndpointSlice, which follows them.
steps:
  - apply:
      - {apiVersion: v1, kind: Service, metadata: {name: db}, spec: {ports: [{port: 5432}]}}
      - {apiVersion: v1, kind: Endpoints, metadata: {name: db}, subsets: [{addresses: [{ip: 10.1.0.1}], ports: [{port: 5432}]}]}
  - expect:
      object:
        kind: EndpointSlice
        metadata: &mirror {labels: {kubernetes.io/service-name: db}}
        ports: [{port: 5432, protocol: TCP}]
        endpoints: [{addresses: [10.1.0.1], conditions: {ready: true}}]
  - patch: {kind: Endpoints, metadata: {name: db}, subsets: [{notReadyAddresses: [{ip: 10.1.0.2}], ports: [{port: 5432}]}]}
  - expect: {object: {kind: EndpointSlice, metadata: *mirror, endpoints: [{addresses: [10.1.0.2], conditions: {ready: false}}]}}
  - delete: service/db
  - {expect: {object: {kind: EndpointSlice, metadata: *mirror}}, count: 0}
