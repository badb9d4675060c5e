# Rarer uses of definitions, policies, apply and the plain verbs, as Kubernetes 1.34.3 answers them.
objects:
  crd: {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition,
    metadata: {name: widgets.$ns.example.com}, spec: {group: $ns.example.com, scope: Namespaced,
    names: {plural: widgets, kind: Widget}, versions: [{name: v1, served: true, storage: true,
    schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {size: {type: integer}}}}}}}]}}
  widget: {apiVersion: $ns.example.com/v1, kind: Widget, metadata: {name: a}, spec: {}}
  map: {apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {k: v}}
  deployment: {apiVersion: apps/v1, kind: Deployment, metadata: {name: a}, spec: {replicas: 0,
    selector: {matchLabels: {role: work}}, template: {metadata: {labels: {role: work}}, spec: {schedulerName: nobody,
    containers: [{name: c, image: "tool:1"}]}}}}
  policy: {metadata: {name: $ns}, spec: {matchConstraints: {resourceRules: [{apiGroups: [""], apiVersions: [v1],
    resources: [configmaps], operations: [CREATE, UPDATE, DELETE]}]}}}
  binding: {metadata: {name: $ns}, spec: {policyName: $ns, validationActions: [Deny],
    matchResources: {namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $ns}}}}}

cases:
- case: a custom object must say what it is
  steps:
  - POST: customresourcedefinitions
    from: crd
  - GET: widgets
    until: {code: 200}
  - POST: widgets
    from: widget
    set: {kind: null}
    expect: {code: 400, reason: BadRequest, causes: []}
  - POST: widgets
    from: widget
    set: {apiVersion: null}
    expect: {code: 400, reason: BadRequest, causes: []}
  - POST: widgets
    from: widget
    set: {kind: Gadget}
    expect: {code: 422, reason: Invalid, causes: [kind FieldValueInvalid]}
  - POST: widgets
    from: widget
    set: {metadata.labels: {a: 1}}
    expect: {code: 400, reason: BadRequest, causes: []}
  - POST: widgets?fieldValidation=Strict
    from: widget
    set: {metadata.colour: red}
    expect: {code: 400, reason: BadRequest, causes: []}
  - POST: widgets
    from: widget
    expect: {code: 201, metadata.generation: 1}
  - GET: widgets/a/status
    expect: {code: 404, reason: NotFound, causes: []}
  - DELETE: widgets/a
    expect: {code: 200, kind: Status, details.kind: widgets}

- case: a new default shows on old objects
  steps:
  - POST: customresourcedefinitions
    from: crd
  - POST: widgets
    from: widget
    until: {code: 201}
  - PATCH: customresourcedefinitions/widgets.$ns.example.com
    type: json
    body: [{op: add, path: /spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/size/default, value: 4}]
  - GET: widgets/a
    until: {spec.size: 4}
    expect: {code: 200, metadata.generation: 1}
  - PATCH: widgets/a
    type: merge
    body: {metadata: {labels: {a: b}}}
    expect: {code: 200, metadata.generation: 1, spec: {size: 4}}

- case: formats of strings
  steps:
  - POST: customresourcedefinitions
    from: crd
    set: {spec.versions.0.schema.openAPIV3Schema.properties.spec.properties: {
      ipv4: {type: string, format: ipv4}, ipv6: {type: string, format: ipv6}, cidr: {type: string, format: cidr},
      uuid: {type: string, format: uuid}, uri: {type: string, format: uri}, email: {type: string, format: email},
      hostname: {type: string, format: hostname}, mac: {type: string, format: mac}, duration: {type: string, format: duration},
      short: {type: string, format: k8s-short-name}, long: {type: string, format: k8s-long-name},
      other: {type: string, format: colour}, small: {type: integer, format: int32}}}
  - POST: widgets
    from: widget
    set: {spec: {ipv4: 10.0.0.1, ipv6: "fe80::1", cidr: 10.0.0.0/8, uuid: 123e4567-e89b-12d3-a456-426614174000,
      uri: "https://example.com/a", email: a@example.com, hostname: a.example.com, mac: "00:11:22:aa:bb:cc", duration: 1h30m,
      short: a-b, long: a.b, other: x, small: 5}}
    until: {code: 201}
  - PATCH: widgets/a
    type: merge
    body: {spec: {ipv4: "fe80::1", ipv6: 10.0.0.1, cidr: 10.0.0.0, uuid: 123e, uri: no way, email: a, hostname: -a_, mac: "00:11",
      duration: soon, short: a.b, long: A, other: "?"}}
    expect: {code: 422, reason: Invalid, causes: [spec.cidr FieldValueTypeInvalid, spec.duration FieldValueTypeInvalid,
      spec.email FieldValueTypeInvalid, spec.hostname FieldValueTypeInvalid, spec.ipv4 FieldValueTypeInvalid,
      spec.ipv6 FieldValueTypeInvalid, spec.mac FieldValueTypeInvalid, spec.uri FieldValueTypeInvalid,
      spec.uuid FieldValueTypeInvalid]}
  - PATCH: widgets/a
    type: merge
    body: {spec: {duration: 3 days, uri: /a/b, small: 4294967296}}
    expect: {code: 200}

- case: two definitions that want one kind
  steps:
  - POST: customresourcedefinitions
    from: crd
  - GET: widgets
    until: {code: 200}
  - POST: customresourcedefinitions
    from: crd
    set: {metadata.name: gadgets.$ns.example.com, spec.names: {plural: gadgets, singular: gadget, kind: Widget}}
  - GET: customresourcedefinitions/gadgets.$ns.example.com
    until: {status.conditions.type=NamesAccepted.status: "False"}
    expect: {code: 200, status.conditions.type=Established.status: 'False'}
  - GET: /apis/$ns.example.com/v1/namespaces/$ns/gadgets
    expect: {code: 404}

- case: a policy may ask the authorizer
  steps:
  - POST: validatingadmissionpolicies
    from: policy
    set: {spec.validations: [
      {expression: "authorizer.group('').resource('secrets').namespace(request.namespace).check('get').allowed()"},
      {expression: "authorizer.requestResource.check('delete').allowed() && !authorizer.path('/x').check('get').errored()"},
      {expression: "!authorizer.serviceAccount('a', 'b').group('apps').resource('deployments').subresource('scale').check('get').allowed()"},
      {expression: "['get', 'put', 'post'].all(verb, authorizer.path('/x').check(verb).allowed())"}]}
  - POST: validatingadmissionpolicybindings
    from: binding
  - POST: configmaps?dryRun=All
    from: map
    until: {code: 422}
    expect: {code: 422, reason: Invalid, causes: [''], message~: ['''post'']', cost limit exceeded]}

- case: a policy sees options and may warn
  steps:
  - POST: validatingadmissionpolicies
    from: policy
    set: {spec.validations: [{expression: "false", messageExpression: "request.operation + ' ' + request.options.kind + ' ' + request.kind.kind"}]}
  - POST: validatingadmissionpolicybindings
    from: binding
    set: {spec.validationActions: [Warn, Audit]}
  - POST: configmaps?dryRun=All
    from: map
    until: {warnings.@len: 1}
    expect: {code: 201, warnings: ['299 - "Validation failed for ValidatingAdmissionPolicy ''$ns'' with
      binding ''$ns'': CREATE CreateOptions ConfigMap"']}

- case: scale has owners too
  steps:
  - PATCH: deployments/a?fieldManager=one
    type: apply
    from: deployment
  - PATCH: deployments/a/scale?fieldManager=two
    type: apply
    body: {apiVersion: autoscaling/v1, kind: Scale, metadata: {name: a}, spec: {replicas: 2}}
    expect: {code: 409, reason: Conflict, causes: [.spec.replicas FieldManagerConflict]}
  - PATCH: deployments/a/scale?fieldManager=two&force=true
    type: apply
    body: {apiVersion: autoscaling/v1, kind: Scale, metadata: {name: a}, spec: {replicas: 2}}
    expect: {code: 200, spec: {replicas: 2}}
  - GET: deployments/a
    expect: {code: 200, metadata.managedFields.manager=two.operation: Apply, metadata.managedFields.manager=two.subresource: scale,
      metadata.managedFields.manager=two.fieldsV1: {'f:spec': {'f:replicas': {}}}}
  - PUT: deployments/a/scale
    body: {metadata: {name: a}, spec: {replicas: -1}}
    expect: {code: 422, reason: Invalid, causes: [spec.replicas FieldValueInvalid]}

- case: kubectl may take over what it applied on the client's side
  steps:
  - POST: configmaps?fieldManager=kubectl-client-side-apply
    from: map
    set: {data.other: x, metadata.annotations: {kubectl.kubernetes.io/last-applied-configuration: '{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"a"},"data":{"k":"v"}}'}}
  - PATCH: configmaps/a?fieldManager=kubectl
    type: apply
    from: map
    set: {data.other: z}
    expect: {code: 409, reason: Conflict, causes: [.data.other FieldManagerConflict]}
  - PATCH: configmaps/a?fieldManager=helm
    type: apply
    from: map
    set: {data.k: w}
    expect: {code: 409, reason: Conflict, causes: [.data.k FieldManagerConflict]}
  - PATCH: configmaps/a?fieldManager=kubectl
    type: apply
    from: map
    set: {data.k: w}
    expect: {code: 200, data: {k: w, other: x}, metadata.annotations: {kubectl.kubernetes.io/last-applied-configuration: '{"apiVersion":"v1","data":{"k":"w"},"kind":"ConfigMap","metadata":{"name":"a"}}

      '}}

- case: odd but plain requests
  steps:
  - POST: configmaps
    from: map
    set: {immutable: true}
  - PATCH: configmaps/a
    type: merge
    body: {data: {k: w}}
    expect: {code: 422, reason: Invalid, causes: [data FieldValueForbidden]}
  - PATCH: configmaps/a
    type: json
    body: [{op: test, path: /data/k, value: x}]
    expect: {code: 422, reason: Invalid, causes: []}
  - PATCH: configmaps/absent
    type: merge
    body: {}
    expect: {code: 404, reason: NotFound, causes: [], details: {name: absent, kind: configmaps}}
  - PUT: leases/l
    body: {metadata: {name: l}, spec: {}}
    expect: {code: 201}
  - POST: configmaps
    body: {metadata: {name: b, uid: mine, creationTimestamp: "2020-01-01T00:00:00Z", ownerReferences: [{kind: X}]}}
    expect: {code: 422, reason: Invalid, causes: [metadata.ownerReferences.apiVersion FieldValueInvalid,
      metadata.ownerReferences.name FieldValueInvalid, metadata.ownerReferences.uid FieldValueInvalid]}
  - DELETE: configmaps/a?orphanDependents=false
    expect: {code: 200, kind: Status}
  - DELETE: /api/v1/namespaces
    expect: {code: 405, reason: MethodNotAllowed, causes: []}
  - GET: /api/v1/namespaces?fieldSelector=status.phase=Active,metadata.name=$ns
    expect: {code: 200, items.@len: 1}
  - GET: secrets?fieldSelector=type=Opaque
    expect: {code: 200}
  - GET: services?fieldSelector=spec.type=ClusterIP
    expect: {code: 200}
  - GET: jobs?fieldSelector=status.successful=1
    expect: {code: 200}
  - GET: /apis/events.k8s.io/v1/namespaces/$ns/events?fieldSelector=regarding.name=a
    expect: {code: 200}

- case: deleting with a finalizer and no orphans
  steps:
  - POST: configmaps
    from: map
    set: {metadata.finalizers: [example.com/hold]}
  - DELETE: configmaps/a?orphanDependents=false
    expect: {code: 202, kind: ConfigMap}
