# Watches, versions of a definition, and faulty patches and applies, as Kubernetes 1.34.3 answers them.
objects:
  crd: {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition,
    metadata: {name: widgets.$ns.example.com}, spec: {group: $ns.example.com, scope: Namespaced,
    names: {plural: widgets, kind: Widget, shortNames: [wd]}, versions: [{name: v1, served: true, storage: true,
    subresources: {status: {}, scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.size}},
    selectableFields: &fields [{jsonPath: .spec.size}],
    schema: &schema {openAPIV3Schema: {type: object, properties: {spec: &sized {type: object, properties: {size: {type: integer}}},
    status: *sized}}}}, {name: v2beta1, served: true, storage: false, deprecated: true, schema: *schema, selectableFields: *fields},
    {name: v2, served: false, storage: false, schema: *schema, selectableFields: *fields}]}}
  widget: {apiVersion: $ns.example.com/v1, kind: Widget, metadata: {name: a}, spec: {size: 1}}
  map: {apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {k: v}}
  pod: {apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {schedulerName: nobody,
    automountServiceAccountToken: false, containers: [{name: c, image: "tool:1"}]}}

cases:
- case: the versions of a definition
  steps:
  - POST: customresourcedefinitions
    from: crd
  - POST: widgets
    from: widget
    until: {code: 201}
  - GET: /apis/$ns.example.com
    until: {code: 200}
    expect: {code: 200, versions.*.version: [v1, v2beta1], preferredVersion.version: v1}
  - GET: /apis/$ns.example.com/v1
    expect: {code: 200, resources.*.name: [widgets, widgets/status, widgets/scale], resources.name=widgets/scale: {
      name: widgets/scale, singularName: '', namespaced: true, group: autoscaling, version: v1,
      kind: Scale, verbs: [get, patch, update]}, resources.name=widgets/status: {name: widgets/status,
      singularName: '', namespaced: true, kind: Widget, verbs: [get, patch, update]}, resources.0.shortNames: [
      wd]}
  - GET: /apis/$ns.example.com/v2beta1/namespaces/$ns/widgets
    expect: {code: 200, apiVersion: $ns.example.com/v2beta1, items.0.apiVersion: $ns.example.com/v2beta1,
      warnings: [299 - "$ns.example.com/v2beta1 Widget is deprecated; use $ns.example.com/v1 Widget"]}
  - GET: /apis/$ns.example.com/v2/namespaces/$ns/widgets
    expect: {code: 404}
  - GET: widgets?fieldSelector=spec.size=1
    expect: {code: 200, items.@len: 1}
  - PATCH: widgets/a/scale
    type: merge
    body: {spec: {replicas: 4}}
    expect: {code: 200, spec: {replicas: 4}, status: {replicas: 0}}
  - PATCH: widgets/a/scale
    type: merge
    body: {spec: {replicas: -1}}
    expect: {code: 422, reason: Invalid, causes: [.spec.size FieldValueInvalid]}
  - GET: widgets/a
    headers: {Accept: "application/json;as=Table;v=v1;g=meta.k8s.io"}
    expect: {code: 200, columnDefinitions.*.name: [Name, Age], columnDefinitions.*.type: [string, date]}
  - PUT: widgets/b
    from: widget
    set: {metadata.name: b}
    expect: {code: 404, reason: NotFound, causes: []}
  - DELETE: widgets
    expect: {code: 200, kind: WidgetList, items.*.kind: [Widget]}

- case: a watch ends with its definition
  steps:
  - POST: customresourcedefinitions
    from: crd
  - POST: widgets
    from: widget
    until: {code: 201}
    save: a
  - WATCH: widgets?resourceVersion=$(a.metadata.resourceVersion)
  - DELETE: customresourcedefinitions/widgets.$ns.example.com
    expect: {code: 200, kind: CustomResourceDefinition, metadata.finalizers: [customresourcecleanup.apiextensions.k8s.io],
      status.conditions.type=Terminating.status: 'True'}
  - read: 2
    expect: {code: 200, events: [DELETED a, END]}

- case: a watch from the future waits
  steps:
  - WATCH: secrets?resourceVersion=999999999&timeoutSeconds=1
    read: 1
    expect: {code: 200, events: [END]}

- case: a watch sees a finalizer go
  steps:
  - POST: configmaps
    from: map
    set: {metadata.finalizers: [example.com/hold]}
    save: a
  - WATCH: configmaps?resourceVersion=$(a.metadata.resourceVersion)&timeoutSeconds=2
  - DELETE: configmaps/a
  - PATCH: configmaps/a
    type: merge
    body: {metadata: {finalizers: null}}
    expect: {code: 200, metadata.finalizers: null}
  - read: 3
    expect: {code: 200, events: [MODIFIED a, DELETED a, END], objects.1.metadata.finalizers: [example.com/hold]}
  - POST: pods
    from: pod
    save: p
  - WATCH: pods?resourceVersion=$(p.metadata.resourceVersion)&timeoutSeconds=2
  - DELETE: pods/a
  - read: 3
    expect: {code: 200, events: [MODIFIED a, DELETED a, END]}

- case: faulty applies
  steps:
  - PATCH: configmaps/a
    type: apply
    from: map
    expect: {code: 422, reason: Invalid, causes: [fieldManager FieldValueRequired]}
  - PATCH: configmaps/b?fieldManager=m
    type: apply
    from: map
    expect: {code: 400, reason: BadRequest, causes: []}
  - PATCH: configmaps/a?fieldManager=m
    type: apply
    from: map
    set: {kind: null}
    expect: {code: 400, reason: BadRequest, causes: []}
  - PATCH: configmaps/a?fieldManager=m
    type: apply
    raw: ['']
    expect: {code: 400, reason: BadRequest, causes: []}
  - PATCH: configmaps/a?fieldManager=m
    type: apply
    from: map
    set: {metadata: null}
    expect: {code: 400, reason: BadRequest, causes: []}
  - PATCH: configmaps/a?fieldManager=m&dryRun=All
    type: apply
    from: map
    expect: {code: 201, metadata.managedFields.0.manager: m}
  - PATCH: pods/a/status?fieldManager=m
    type: apply
    from: pod
    expect: {code: 404, reason: NotFound, causes: []}
  - PATCH: configmaps/a?fieldManager=m
    type: apply
    from: map
    set: {metadata.resourceVersion: "5"}
    expect: {code: 201}

- case: faulty patches
  steps:
  - POST: pods
    from: pod
  - PATCH: pods/a
    type: merge
    body: []
    expect: {code: 400, reason: BadRequest, causes: []}
  - PATCH: pods/a
    type: json
    body: []
    expect: {code: 200}
  - PATCH: pods/a
    type: json
    body: [{op: jump, path: /a}]
    expect: {code: 422, reason: Invalid, causes: []}
  - PATCH: pods/a
    type: json
    body: [1]
    expect: {code: 400, reason: BadRequest, causes: []}
  - PATCH: pods/a
    type: merge
    body: {spec: {priority: high}}
    expect: {code: 422, reason: Invalid, causes: [patch FieldValueInvalid]}
  - PATCH: pods/a
    type: strategic
    body: {spec: {priority: high}}
    expect: {code: 422, reason: Invalid, causes: [patch FieldValueInvalid]}
  - PATCH: pods/a?fieldValidation=Strict
    type: strategic
    body: {spec: {colour: red}}
    expect: {code: 422, reason: Invalid, causes: [patch FieldValueInvalid]}
  - PATCH: pods/a
    type: merge
    body: {kind: Secret}
    expect: {code: 422, reason: Invalid, causes: [patch FieldValueInvalid]}
  - PATCH: pods/a
    type: merge
    body: {metadata: {namespace: other}}
    expect: {code: 400, reason: BadRequest, causes: []}
  - PATCH: pods/a
    type: merge
    body: {metadata: {uid: other}}
    expect: {code: 422, reason: Invalid, causes: [metadata.uid FieldValueInvalid]}
  - PUT: pods/a
    raw: ['']
    expect: {code: 400, reason: BadRequest, causes: []}
  - PATCH: pods/a
    type: "application/merge-patch+json; charset=utf-8"
    body: {}
    expect: {code: 200}

- case: pages and selectors
  steps:
  - POST: secrets
    body: {metadata: {name: s$i, labels: {a: b}}}
    times: 3
  - GET: secrets?limit=3
    expect: {code: 200, metadata.continue.@set: false, metadata.remainingItemCount: null}
  - GET: secrets?limit=1&labelSelector=a
    expect: {code: 200, metadata.continue.@set: true, metadata.remainingItemCount: null}
  - GET: secrets?limit=1
    headers: {Accept: "application/json;as=Table;v=v1;g=meta.k8s.io"}
    expect: {code: 200, metadata.continue.@set: true, metadata.remainingItemCount: 2, rows.@len: 1, columnDefinitions.*.type: [
      string, string, string, string], columnDefinitions.0.format: name}
  - GET: secrets?labelSelector=x
    headers: {Accept: "application/json;as=Table;v=v1;g=meta.k8s.io"}
    expect: {code: 200, rows: [], columnDefinitions.@len: 4}
  - GET: secrets?labelSelector=x
    headers: {Accept: "application/json;as=PartialObjectMetadataList;v=v1;g=meta.k8s.io"}
    expect: {code: 200, items: null, contentType: application/json}
  - GET: secrets?fieldSelector=metadata.name
    expect: {code: 400, reason: BadRequest, causes: []}
  - GET: secrets?labelSelector=a in ()
    expect: {code: 200, items.@len: 0}
  - DELETE: secrets?limit=1&dryRun=All
    expect: {code: 200, items.@len: 1}
  - DELETE: secrets?labelSelector=a b
    expect: {code: 400, reason: BadRequest, causes: []}
  - GET: secrets/s0?watch=true
    expect: {code: 200, kind: Secret}
  - GET: /readyz?verbose
    expect: {code: 200, text~: readyz check passed}
  - GET: /apis/
    expect: {code: 200, kind: APIGroupList}
  - GET: /api/v2
    expect: {code: 404, reason: NotFound, causes: []}
