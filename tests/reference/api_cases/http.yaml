# Paths, methods, options and media types, as Kubernetes 1.34.3 answers them.
objects:
  map: {apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {k: v}}
  pod: {apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {schedulerName: nobody,
    automountServiceAccountToken: false, containers: [{name: c, image: "tool:1"}]}}

cases:
- case: paths that lack or add a namespace
  steps:
  - POST: configmaps
    from: map
  - GET: /api/v1/configmaps/a
    expect: {code: 404, reason: NotFound, causes: []}
  - POST: /api/v1/configmaps
    from: map
    expect: {code: 405, reason: MethodNotAllowed, causes: []}
  - DELETE: /api/v1/configmaps?labelSelector=none=such
    expect: {code: 405, reason: MethodNotAllowed, causes: []}
  - GET: /api/v1/namespaces/$ns/nodes
    expect: {code: 404, reason: NotFound, causes: []}
  - GET: configmaps/a/status
    expect: {code: 404, reason: NotFound, causes: []}
  - GET: /api/v1/namespaces/$ns/status
    expect: {code: 200, kind: Namespace}
  - GET: /api/v1/namespaces/absent-$ns/configmaps
    expect: {code: 200, items: []}
  - GET: /api/v1/namespaces/$ns/configmaps/?fieldSelector=metadata.name=a
    expect: {code: 200, kind: ConfigMapList}
  - PATCH: configmaps
    type: merge
    body: {}
    expect: {code: 405, reason: MethodNotAllowed, causes: []}
  - GET: /apis/authorization.k8s.io/v1/subjectaccessreviews
    expect: {code: 405, reason: MethodNotAllowed, causes: []}
  - GET: configmaps/a%25b
    expect: {code: 400, reason: BadRequest, causes: []}
  - POST: /version
    body: {}
    expect: {code: 405, reason: MethodNotAllowed, causes: []}
  - GET: /livez/ping
    expect: {code: 200, text: ok}

- case: options of writes
  steps:
  - POST: configmaps
    from: map
    headers: {User-Agent: tool/1.2 (linux)}
    expect: {code: 201, metadata.managedFields.*.manager: [tool]}
  - PATCH: configmaps/a?force=true
    type: merge
    body: {}
    expect: {code: 422, reason: Invalid, causes: [force FieldValueForbidden]}
  - PATCH: configmaps/a?force=false
    type: merge
    body: {}
    expect: {code: 422, reason: Invalid, causes: [force FieldValueForbidden]}
  - PUT: configmaps/a?fieldManager=a%07b
    from: map
    expect: {code: 422, reason: Invalid, causes: [fieldManager FieldValueInvalid]}
  - PUT: configmaps/a?dryRun=
    from: map
    expect: {code: 422, reason: Invalid, causes: [dryRun FieldValueNotSupported]}
  - PATCH: configmaps/a
    body: {}
    expect: {code: 415, reason: UnsupportedMediaType, causes: []}
  - PATCH: configmaps/a
    type: merge
    raw: ['']
    expect: {code: 400, reason: BadRequest, causes: []}
  - PATCH: configmaps/a
    type: json
    body: {op: add}
    expect: {code: 400, reason: BadRequest, causes: []}
  - PATCH: configmaps/a
    type: strategic
    raw: ['{"data":']
    expect: {code: 400, reason: BadRequest, causes: []}
  - PATCH: configmaps/a?fieldValidation=Strict
    type: merge
    raw: ['{"data": {"k": "1", "k": "2"}}']
    expect: {code: 422, reason: Invalid, causes: [patch FieldValueInvalid]}
  - PATCH: configmaps/a
    type: strategic
    raw: ['{"data": {"k": "1", "k": "2"}}']
    expect: {code: 200, data: {k: '2'}, warnings: [299 - "duplicate field \"data.k\""]}
  - POST: configmaps
    raw: ['null']
    expect: {code: 422, reason: Invalid, causes: [metadata.name FieldValueRequired]}
  - POST: configmaps
    raw: ['{"metadata": {"name": "b", "name": "c"}, "x": 1}']
    expect: {code: 201, metadata.name: c, warnings: [299 - "duplicate field \"metadata.name\"", 299 - "unknown
      field \"x\""]}

# fauxlet refuses them even where Kubernetes only warns.
- case: repeated keys in YAML
  steps:
  - POST: configmaps
    type: application/yaml
    raw: ["metadata: {name: a}\ndata:\n  k: one\n  k: two\n"]
    or: {code: 400}
    expect: {code: 201, data: {k: two}, warnings.@len: 1}
  - POST: configmaps?fieldValidation=Strict
    type: application/yaml
    raw: ["metadata: {name: b}\ndata:\n  k: one\n  k: two\n"]
    expect: {code: 400, reason: BadRequest, causes: []}
  - PATCH: configmaps/c?fieldManager=m
    type: apply
    raw: ["apiVersion: v1\nkind: ConfigMap\nmetadata: {name: c}\ndata:\n  k: one\n  k: two\n"]
    or: {code: 400}
    expect: {code: 201, data: {k: two}, warnings.@len: 1}

- case: options of deletions
  steps:
  - POST: configmaps
    from: map
  - DELETE: configmaps/a?propagationPolicy=Sideways
    expect: {code: 422, reason: Invalid, causes: [propagationPolicy FieldValueNotSupported]}
  - DELETE: configmaps/a?gracePeriodSeconds=soon
    expect: {code: 400, reason: BadRequest, causes: []}
  - DELETE: configmaps/a?dryRun=Some
    expect: {code: 422, reason: Invalid, causes: [dryRun FieldValueNotSupported]}
  - DELETE: configmaps/a
    raw: ['{']
    or: {code: 400}
    expect: {code: 500, reason: null, causes: []}
  - DELETE: configmaps/a
    body: {apiVersion: v1, kind: ConfigMap}
    or: {code: 400}
    expect: {code: 500, reason: null, causes: []}
  - DELETE: configmaps/a?dryRun=All&propagationPolicy=Orphan
    expect: {code: 200, kind: ConfigMap, metadata.finalizers: [orphan]}
  - DELETE: configmaps/a?propagationPolicy=Foreground
    body: {dryRun: [All]}
    expect: {code: 200, kind: Status}
  - DELETE: configmaps?fieldSelector=metadata.name=a
    expect: {code: 200, kind: ConfigMapList, items.*.metadata.name: [a], items.0.kind: null}

- case: a list at an exact version
  steps:
  - POST: secrets
    body: {metadata: {name: a}}
    save: a
  - POST: secrets
    body: {metadata: {name: b}}
  - GET: secrets?resourceVersion=$(a.metadata.resourceVersion)&resourceVersionMatch=Exact
    expect: {code: 200, items.*.metadata.name: [a], metadata.resourceVersion: $(a.metadata.resourceVersion)}
  - GET: secrets?resourceVersion=$(a.metadata.resourceVersion)&limit=5
    expect: {code: 200, items.*.metadata.name: [a]}
  - GET: secrets?resourceVersion=0&resourceVersionMatch=Exact
    expect: {code: 422, reason: Invalid, causes: [resourceVersionMatch FieldValueForbidden]}
  - GET: secrets?resourceVersion=1&resourceVersionMatch=Roughly
    expect: {code: 422, reason: Invalid, causes: [resourceVersionMatch FieldValueNotSupported]}
  - GET: secrets?sendInitialEvents=true
    expect: {code: 422, reason: Invalid, causes: [sendInitialEvents FieldValueForbidden]}
  - GET: secrets?limit=-1
    expect: {code: 200, items.@len: 2}
  - GET: secrets?limit=
    expect: {code: 400, reason: BadRequest, causes: []}
  - GET: secrets?watch=false
    expect: {code: 200, kind: SecretList}
  - GET: secrets/a?resourceVersion=soon
    or: {code: 400}
    expect: {code: 500, reason: null, causes: []}
  - GET: secrets/a?resourceVersion=999999999
    expect: {code: 504, reason: Timeout, causes: [ResourceVersionTooLarge]}

- case: other forms of a watch
  steps:
  - POST: secrets
    body: {metadata: {name: a}}
    save: a
  - POST: secrets
    body: {metadata: {name: b}}
  - POST: secrets
    body: {metadata: {name: c}}
  - WATCH: /api/v1/watch/namespaces/$ns/secrets/c?resourceVersion=$(a.metadata.resourceVersion)
    read: 1
    expect: {code: 200, events: [ADDED c]}
  - WATCH: secrets?resourceVersion=$(a.metadata.resourceVersion)
    headers: {Accept: "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1"}
    read: 1
    expect: {code: 200, events: [ADDED b], objects.0.kind: PartialObjectMetadata, objects.0.type: null}
  - WATCH: secrets?resourceVersion=$(a.metadata.resourceVersion)
    headers: {Accept: "application/json;as=Table;g=meta.k8s.io;v=v1"}
    read: 2
    expect: {code: 200, events: [ADDED, ADDED], objects.*.kind: [Table, Table], objects.*.rows.0.cells.0: [
      b, c], objects.1.columnDefinitions: null}
  - WATCH: secrets?resourceVersion=soon
    or: {code: 400}
    expect: {code: 500, reason: null, causes: []}
  - WATCH: secrets?timeoutSeconds=soon
    expect: {code: 400, reason: BadRequest, causes: []}
  - WATCH: secrets?labelSelector=a b
    expect: {code: 400, reason: BadRequest, causes: []}
  - WATCH: secrets?sendInitialEvents=true&resourceVersionMatch=Exact
    expect: {code: 422, reason: Invalid, causes: [resourceVersionMatch FieldValueForbidden, resourceVersionMatch
      FieldValueNotSupported]}

- case: what a client accepts
  steps:
  - POST: configmaps
    from: map
  - GET: configmaps/a
    headers: {Accept: application/yaml}
    expect: {code: 200, contentType: application/yaml, text~: 'kind: ConfigMap'}
  - GET: configmaps/a
    headers: {Accept: "text/html, application/yaml;q=0.2, */*;q=0.8"}
    expect: {code: 200, contentType: application/json}
  - GET: configmaps/a?pretty=true
    expect: {code: 200, text~: "\n  \"kind\": \"ConfigMap\""}
  - GET: configmaps/a
    headers: {Accept: "application/json;as=Table;g=meta.k8s.io;v=v9"}
    expect: {code: 406, reason: NotAcceptable, causes: []}
  - GET: configmaps/a
    headers: {Accept: "application/json;as=Chart;g=meta.k8s.io;v=v1,application/json"}
    expect: {code: 200, kind: ConfigMap}
  - GET: configmaps/a
    headers: {Accept: "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1"}
    expect: {code: 406, reason: NotAcceptable, causes: []}
  - GET: configmaps
    headers: {Accept: "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1"}
    expect: {code: 406, reason: NotAcceptable, causes: []}
  - GET: configmaps/a?includeObject=None
    headers: {Accept: "application/json;as=Table;g=meta.k8s.io;v=v1beta1"}
    expect: {code: 200, apiVersion: meta.k8s.io/v1beta1, rows.0.object: null}
  - GET: configmaps/a?includeObject=Some
    headers: {Accept: "application/json;as=Table;g=meta.k8s.io;v=v1"}
    expect: {code: 400, reason: BadRequest, causes: []}
  - DELETE: configmaps/a
    headers: {Accept: "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1"}
    expect: {code: 200, kind: Status}

- case: discovery of subresources and groups
  steps:
  - GET: /api/v1
    expect: {code: 200, resources.name=pods/eviction: {name: pods/eviction, singularName: '', namespaced: true,
      group: policy, version: v1, kind: Eviction, verbs: [create]}, resources.name=serviceaccounts/token: {
      name: serviceaccounts/token, singularName: '', namespaced: true, group: authentication.k8s.io,
      version: v1, kind: TokenRequest, verbs: [create]}, resources.name=pods/log: {name: pods/log,
      singularName: '', namespaced: true, kind: Pod, verbs: [get]}, resources.name=pods/exec: {
      name: pods/exec, singularName: '', namespaced: true, kind: PodExecOptions, verbs: [create,
      get]}, resources.name=namespaces.verbs: [create, delete, get, list, patch, update, watch],
      resources.name=bindings: {name: bindings, singularName: binding, namespaced: true, kind: Binding,
      verbs: [create]}, resources.name=configmaps.storageVersionHash.@set: true}
  - GET: /apis/apps/v1
    expect: {code: 200, resources.name=deployments/scale: {name: deployments/scale, singularName: '', namespaced: true,
      group: autoscaling, version: v1, kind: Scale, verbs: [get, patch, update]}, resources.name=daemonsets.categories: [
      all], resources.*.name.@sorted: [controllerrevisions, daemonsets, daemonsets/status, deployments,
      deployments/scale, deployments/status, replicasets, replicasets/scale, replicasets/status,
      statefulsets, statefulsets/scale, statefulsets/status]}
  - GET: /apis/apps
    expect: {code: 200, kind: APIGroup, name: apps, preferredVersion: {groupVersion: apps/v1, version: v1}}
  - GET: /apis/authorization.k8s.io/v1
    expect: {code: 200, resources.*.name.@sorted: [localsubjectaccessreviews, selfsubjectaccessreviews,
      selfsubjectrulesreviews, subjectaccessreviews]}
  - GET: /apis/authentication.k8s.io/v1
    expect: {code: 200, resources.*.name.@sorted: [selfsubjectreviews, tokenreviews]}
  - GET: /apis/admissionregistration.k8s.io/v1
    expect: {code: 200, resources.*.name.@sorted: [mutatingwebhookconfigurations, validatingadmissionpolicies,
      validatingadmissionpolicies/status, validatingadmissionpolicybindings, validatingwebhookconfigurations],
      resources.0.categories: [api-extensions]}
  - GET: /api
    headers: {Accept: "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList"}
    expect: {code: 200, items.0.metadata.name: null, items.0.versions.0.resources.resource=serviceaccounts: {
      resource: serviceaccounts, responseKind: {group: '', version: '', kind: ServiceAccount},
      scope: Namespaced, singularResource: serviceaccount, verbs: [create, delete, deletecollection,
      get, list, patch, update, watch], shortNames: [sa], subresources: [{subresource: token,
      responseKind: {group: authentication.k8s.io, version: v1, kind: TokenRequest}, verbs: [
      create]}]}}
  - GET: /apis
    token: ""
    expect: {code: 403, reason: Forbidden, causes: [], message: 'forbidden: User "system:anonymous" cannot
      get path "/apis"'}
  - GET: /openapi/v3/apis/apps/v1
    expect: {code: 200, components.schemas.io\.k8s\.api\.apps\.v1\.DeploymentSpec.properties.strategy.x-kubernetes-patch-strategy: retainKeys,
      components.schemas.io\.k8s\.api\.core\.v1\.PodSpec.properties.volumes.x-kubernetes-patch-strategy: 'merge,retainKeys',
      components.schemas.io\.k8s\.api\.core\.v1\.Container.properties.ports.x-kubernetes-list-map-keys.@sorted: [
      containerPort, protocol], components.schemas.io\.k8s\.api\.apps\.v1\.Deployment.x-kubernetes-group-version-kind: [
      {group: apps, kind: Deployment, version: v1}]}
  - GET: /openapi/v2
    expect: {code: 200, swagger: '2.0', definitions.io\.k8s\.api\.core\.v1\.Pod.properties.spec.$ref: '#/definitions/io.k8s.api.core.v1.PodSpec'}

- case: logs of a pod that has not run
  steps:
  - POST: pods
    from: pod
    set: {spec.initContainers: [{name: i, image: x}]}
  - GET: pods/a/log
    expect: {code: 204}
  - GET: pods/a/log?container=other
    expect: {code: 400, reason: BadRequest, causes: [], message: container other is not valid for pod a}
  - GET: pods/a/log?tailLines=-1&limitBytes=0
    expect: {code: 422, reason: Invalid, causes: [limitBytes FieldValueInvalid, tailLines FieldValueInvalid]}
  - GET: pods/a/log?sinceSeconds=1&sinceTime=2026-01-01T00:00:00Z
    expect: {code: 422, reason: Invalid, causes: ['[] FieldValueForbidden']}
  - GET: pods/b/log
    expect: {code: 404, reason: NotFound, causes: []}
  - POST: pods/a/log
    expect: {code: 405, reason: MethodNotAllowed, causes: []}
  - GET: pods/a/exec?command=ls&stdout=true
    expect: {code: 400, reason: BadRequest, causes: [], message: pod a does not have a host assigned}
  - POST: pods
    from: pod
    set: {metadata.name: two, spec.containers: [{name: c, image: x}, {name: d, image: x}]}
  - GET: pods/two/log
    expect: {code: 400, reason: BadRequest, causes: [], message: 'a container name must be specified for
      pod two, choose one of: [c d]'}

- case: eviction
  steps:
  - POST: pods
    from: pod
    set: {spec.nodeName: $ns, metadata.finalizers: [example.com/hold]}
  - POST: pods/a/eviction
    body: {apiVersion: policy/v1, kind: Eviction, metadata: {name: b}}
    expect: {code: 400, reason: BadRequest, causes: []}
  - POST: pods/b/eviction
    body: {apiVersion: policy/v1, kind: Eviction, metadata: {name: b}}
    expect: {code: 404, reason: NotFound, causes: []}
  - POST: pods/a/eviction?dryRun=All
    body: {apiVersion: policy/v1, kind: Eviction, metadata: {name: a}}
    expect: {code: 201, status: Success}
  - GET: pods/a
    expect: {code: 200, metadata.deletionGracePeriodSeconds: null}
  - POST: pods/a/eviction
    body: {apiVersion: policy/v1, kind: Eviction, metadata: {name: a}, deleteOptions: {gracePeriodSeconds: 7}}
    expect: {code: 201, kind: Status, status: Success}
  - GET: pods/a
    expect: {code: 200, metadata.deletionGracePeriodSeconds: 7, status.conditions.type=DisruptionTarget.reason: EvictionByEvictionAPI}
  - GET: pods/a/eviction
    expect: {code: 405, reason: MethodNotAllowed, causes: []}
