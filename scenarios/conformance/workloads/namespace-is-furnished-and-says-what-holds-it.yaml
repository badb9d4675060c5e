apiVersion: fauxlet/v1
kind: Scenario
description: >
  A namespace's default account and root certificate come back when they are deleted or changed. While it terminates,
  its conditions name what is left once its pods are gone.
  A ClusterRole gathers the rules of those that it selects.
steps:
  - apply: {apiVersion: v1, kind: Namespace, metadata: {name: team}}
  - expect: &account {object: {kind: ServiceAccount, metadata: {name: default, namespace: team}}}
  - expect: &certificate
      object:
        kind: ConfigMap
        metadata: {name: kube-root-ca.crt, namespace: team, annotations: {kubernetes.io/description: {$contains: CA bundle}}}
        data: {ca.crt: {$contains: BEGIN CERTIFICATE}, extra: null}
  - delete: serviceaccount/team/default
  - patch: {kind: ConfigMap, metadata: {name: kube-root-ca.crt, namespace: team}, data: {ca.crt: forged, extra: key}}
  - expect: *account
  - expect: *certificate
  - apply:
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRole
        metadata: {name: monitoring}
        aggregationRule: {clusterRoleSelectors: [{matchLabels: {part-of: monitoring}}]}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRole
        metadata: {name: pod-reader, labels: {part-of: monitoring}}
        rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]
      - apiVersion: v1
        kind: Pod
        metadata: {name: held, namespace: team, finalizers: [example.com/hold]}
        spec: {containers: [{name: main, image: app}]}
      - {apiVersion: v1, kind: Secret, metadata: {name: sticky, namespace: team, finalizers: [example.com/keep]}}
  - expect: {object: {kind: ClusterRole, metadata: {name: monitoring}, rules: [{resources: [pods], verbs: [get]}]}}
  - expect: {container: {pod: held, state: running}}
  - delete: namespace/team
  - name: the emptying begins after five seconds
    expect: {object: {kind: Pod, metadata: {name: held, deletionTimestamp: null}}}
    for: 2s
  - expect:
      object:
        kind: Namespace
        metadata: {name: team}
        status:
          conditions:
            - {type: NamespaceDeletionDiscoveryFailure, status: "False", reason: ResourcesDiscovered}
            - {type: NamespaceDeletionGroupVersionParsingFailure, status: "False", reason: ParsedGroupVersions}
            - {type: NamespaceDeletionContentFailure, status: "False", reason: ContentDeleted}
            - {type: NamespaceContentRemaining, status: "False", reason: ContentRemoved}
            - {type: NamespaceFinalizersRemaining, status: "False", reason: ContentHasNoFinalizers}
  - patch: {kind: Pod, metadata: {name: held, namespace: team, finalizers: null}}
  - expect:
      object:
        kind: Namespace
        status: {conditions: {$contains: {message: "Some resources are remaining: secrets. has 1 resource instances"}}}
  - expect:
      object:
        kind: Namespace
        status: {conditions: {$contains: {reason: SomeFinalizersRemain, message: {$contains: keep in 1 resource instances}}}}
  - patch: {kind: Secret, metadata: {name: sticky, namespace: team, finalizers: null}}
  - expect: {object: {kind: Namespace, metadata: {name: team}}}
    count: 0
