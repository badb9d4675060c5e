apiVersion: fauxlet/v1
kind: Scenario
description: >
  Custom objects own and are owned like any other. Foreground deletion passes down a chain, an owner in another
  namespace counts as gone, and an owner of an unknown kind, or a namespaced owner of a cluster's object, is let be.
steps:
  - apply:
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {plural: widgets, kind: Widget}
        versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
  - expect: {object: {kind: CustomResourceDefinition, status: {conditions: {$contains: {type: Established, status: "True"}}}}}
  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: top}}
  - apply:
      apiVersion: example.com/v1
      kind: Widget
      metadata:
        name: middle
        ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: top, uid: "${{ configmap/top .metadata.uid }}", blockOwnerDeletion: true}]
  - apply:
      - apiVersion: v1
        kind: Secret
        metadata:
          name: bottom
          finalizers: [example.com/hold]
          ownerReferences:
            - {apiVersion: example.com/v1, kind: Widget, name: middle, uid: "${{ widget/middle .metadata.uid }}", blockOwnerDeletion: true}
      - apiVersion: v1
        kind: Secret
        metadata:
          name: abroad
          namespace: kube-public
          ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: top, uid: "${{ configmap/top .metadata.uid }}"}]
      - apiVersion: v1
        kind: Secret
        metadata:
          name: of-a-stranger
          ownerReferences: [{apiVersion: example.com/v1, kind: Gadget, name: none, uid: "00000000-0000-4000-8000-000000000001"}]
      - apiVersion: example.com/v1
        kind: Widget
        metadata:
          name: stray
          ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: none, uid: "00000000-0000-4000-8000-000000000002"}]
      - apiVersion: resource.k8s.io/v1
        kind: DeviceClass
        metadata:
          name: too-high
          ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: top, uid: "${{ configmap/top .metadata.uid }}"}]
        spec: {}
  - expect: {object: {kind: Secret, metadata: {name: abroad}}}
    count: 0
  - expect:
      event: {about: secret/abroad, type: Warning, reason: OwnerRefInvalidNamespace, message: {$contains: 'does not exist in namespace "kube-public"'}}
  - expect: {object: {kind: Widget, metadata: {name: stray}}}
    count: 0
  - delete: configmap/top
    cascade: foreground
  - expect: {object: {kind: Secret, metadata: {name: bottom, deletionTimestamp: {$not: null}}}}
  - expect: {object: {kind: Widget, metadata: {name: middle, finalizers: [foregroundDeletion]}}}
  - expect: {object: {kind: ConfigMap, metadata: {name: top, finalizers: [foregroundDeletion]}}}
    for: 1s
  - patch: {kind: Secret, metadata: {name: bottom, finalizers: null}}
  - expect: {object: {kind: ConfigMap, metadata: {name: top}}}
    count: 0
  - expect: {object: {kind: DeviceClass, metadata: {name: too-high}}}
    for: 1s
  - expect: {object: {kind: Secret, metadata: {name: of-a-stranger}}}
