apiVersion: fauxlet/v1
kind: Scenario
description: A Site gets a server and a route, the route follows its pages, and all goes with the Site.
include: install.yaml
steps:
  - apply:
      - {apiVersion: v1, kind: ConfigMap, metadata: {name: home, labels: {example.com/page-of: shop}}}
      - {apiVersion: v1, kind: ConfigMap, metadata: {name: sale, labels: {example.com/page-of: shop}}}
      - {apiVersion: example.com/v1, kind: Site, metadata: {name: shop}}
  - expect: {object: {kind: Site, status: {ready: 1}}}
  - expect: {object: {kind: ConfigMap, metadata: {namespace: edge}, data: {pages: home sale}}}
  - delete: configmap/sale
  - expect: {object: {kind: ConfigMap, metadata: {namespace: edge}, data: {pages: home}}}
  - delete: site/shop
  - {expect: {object: {kind: Site}}, count: 0}
