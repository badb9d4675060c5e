# Custom resources, webhooks and deletion, as Kubernetes 1.34.3 answers them.
objects:
  crd: {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition,
    metadata: {name: widgets.$ns.example.com}, spec: {group: $ns.example.com, scope: Namespaced,
    names: {plural: widgets, kind: Widget}, versions: [{name: v1, served: true, storage: true,
    subresources: {status: {}}, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object,
    x-kubernetes-preserve-unknown-fields: true}}}}}]}}
  widget: {apiVersion: $ns.example.com/v1, kind: Widget, metadata: {name: a}, spec: {}}
  map: {apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {k: v}}

cases:
- case: the words of failed rules
  steps:
  - POST: customresourcedefinitions
    from: crd
    set: {spec.versions.0.schema.openAPIV3Schema.properties.spec: {type: object, x-kubernetes-validations: [
      {rule: "!(has(self.a) && has(self.b))", message: a and b are mutually exclusive},
      {rule: "!has(self.c) || self.a > 0"}], properties: {a: {type: integer}, b: {type: integer}, c: {type: integer},
      s: {type: string, maxLength: 3, x-kubernetes-validations: [{rule: "self != 'bad'", messageExpression: "'not ' + self"}]}}}}
  - POST: widgets?dryRun=All
    from: widget
    until: {code: 201}
  - POST: widgets?dryRun=All
    from: widget
    set: {spec: {a: 1, b: 1}}
    expect: {code: 422, reason: Invalid, causes: [spec FieldValueInvalid], message: 'Widget.$ns.example.com
      "a" is invalid: spec: Invalid value: "object": a and b are mutually exclusive'}
  - POST: widgets?dryRun=All
    from: widget
    set: {spec: {c: 1}}
    expect: {code: 422, reason: Invalid, causes: [spec FieldValueInvalid], message: 'Widget.$ns.example.com
      "a" is invalid: spec: Invalid value: "object": no such key: a evaluating rule: !has(self.c)
      || self.a > 0'}
  - POST: widgets?dryRun=All
    from: widget
    set: {spec: {s: bad}}
    expect: {code: 422, reason: Invalid, causes: [spec.s FieldValueInvalid], message: 'Widget.$ns.example.com
      "a" is invalid: spec.s: Invalid value: "string": not bad'}
  - POST: widgets?dryRun=All
    from: widget
    set: {spec: {s: long}}
    expect: {code: 422, reason: Invalid, causes: [<nil> FieldValueInvalid, spec.s FieldValueTooLong], message: 'Widget.$ns.example.com
      "a" is invalid: [spec.s: Too long: may not be more than 3 bytes, <nil>: Invalid value: null:
      some validation rules were not checked because the object was invalid; correct the existing
      errors to complete validation]'}

- case: the words of broken constraints
  steps:
  - POST: customresourcedefinitions
    from: crd
    set: {spec.versions.0.schema.openAPIV3Schema.properties.spec: {type: object, properties: {
      low: {type: integer, minimum: 2}, name: {type: string, minLength: 2, pattern: "^[a-z]*$"},
      when: {type: string, format: date-time}, list: {type: array, minItems: 1, items: {type: string}},
      port: {x-kubernetes-int-or-string: true}, maybe: {type: string, nullable: true}, fill: {type: string, default: x},
      tags: {type: object, additionalProperties: {type: string}}}}}
  - POST: widgets?dryRun=All
    from: widget
    set: {spec: {maybe: null, fill: null, low: null, port: http, tags: {a: null}}}
    until: {code: 201}
    expect: {code: 201, spec: {fill: x, maybe: null, port: http, tags: {}}}
  - POST: widgets?dryRun=All
    from: widget
    set: {spec: {low: 1}}
    expect: {code: 422, reason: Invalid, causes: [spec.low FieldValueInvalid], message: 'Widget.$ns.example.com
      "a" is invalid: spec.low: Invalid value: 1: spec.low in body should be greater than or equal
      to 2'}
  - POST: widgets?dryRun=All
    from: widget
    set: {spec: {name: AB}}
    expect: {code: 422, reason: Invalid, causes: [spec.name FieldValueInvalid], message: 'Widget.$ns.example.com
      "a" is invalid: spec.name: Invalid value: "AB": spec.name in body should match ''^[a-z]*$'''}
  - POST: widgets?dryRun=All
    from: widget
    set: {spec: {when: soon}}
    expect: {code: 422, reason: Invalid, causes: [spec.when FieldValueTypeInvalid], message: 'Widget.$ns.example.com
      "a" is invalid: spec.when: Invalid value: "soon": spec.when in body must be of type date-time:
      "soon"'}
  - POST: widgets?dryRun=All
    from: widget
    set: {spec: {list: []}}
    expect: {code: 422, reason: Invalid, causes: [spec.list FieldValueInvalid], message: 'Widget.$ns.example.com
      "a" is invalid: spec.list: Invalid value: 0: spec.list in body should have at least 1 items'}
  - POST: widgets?dryRun=All
    from: widget
    set: {spec: {tags: {a: 1}}}
    expect: {code: 422, reason: Invalid, causes: [spec.tags.a FieldValueTypeInvalid], message: 'Widget.$ns.example.com
      "a" is invalid: spec.tags.a: Invalid value: "integer": spec.tags.a in body must be of type
      string: "integer"'}
  - POST: widgets?dryRun=All
    from: widget
    set: {spec: {port: true, list: [null]}}
    expect: {code: 422, reason: Invalid, causes: ['spec.list[0] FieldValueTypeInvalid', spec.port FieldValueTypeInvalid]}
  - POST: widgets?dryRun=All&fieldValidation=Strict
    from: widget
    set: {spec: {stray: 1}}
    expect: {code: 400, reason: BadRequest, causes: [], message: 'Widget in version "v1" cannot be handled
      as a Widget: strict decoding error: unknown field "spec.stray"'}

- case: a definition waits for its objects' finalizers
  steps:
  - POST: customresourcedefinitions
    from: crd
  - POST: widgets
    from: widget
    set: {metadata.finalizers: [example.com/hold]}
    until: {code: 201}
  - DELETE: customresourcedefinitions/widgets.$ns.example.com
    expect: {code: 200, metadata.finalizers: [customresourcecleanup.apiextensions.k8s.io], metadata.generation: 1,
      metadata.deletionGracePeriodSeconds: null}
  - GET: widgets/a
    until: {metadata.deletionTimestamp.@set: true}
    expect: {code: 200, metadata.generation: 2}
  - POST: widgets
    from: widget
    set: {metadata.name: b}
    expect: {code: 403, reason: Forbidden, causes: [], message: 'widgets.$ns.example.com "b" is forbidden:
      create not allowed while custom resource definition is terminating'}
  - PATCH: widgets/a
    type: merge
    body: {metadata: {finalizers: null}}
  - GET: customresourcedefinitions/widgets.$ns.example.com
    until: {code: 404}

- case: a webhook that cannot be reached fails closed or open
  steps:
  - POST: /apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations
    body: {metadata: {name: $ns}, webhooks: [{name: check.example.com, sideEffects: None, admissionReviewVersions: [v1],
      clientConfig: {service: {namespace: $ns, name: absent}}, objectSelector: {matchLabels: {checked: $ns}},
      rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [configmaps]}]}]}
  - POST: configmaps?dryRun=All
    from: map
    set: {metadata.labels: {checked: $ns}}
    until: {code: 500}
    expect: {code: 500, reason: InternalError, causes: [''], message~: 'Internal error occurred: failed
      calling webhook "check.example.com": failed to call webhook'}
  - POST: configmaps?dryRun=All
    from: map
    expect: {code: 201}
  - PATCH: /apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations/$ns
    type: strategic
    body: {webhooks: [{name: check.example.com, failurePolicy: Ignore}]}
  - POST: configmaps?dryRun=All
    from: map
    set: {metadata.labels: {checked: $ns}}
    until: {code: 201}

- case: a later deletion can change the propagation policy
  steps:
  - POST: configmaps
    from: map
  - DELETE: configmaps/a
    body: {propagationPolicy: Orphan}
    expect: {code: 200, metadata.finalizers: [orphan]}
  - DELETE: configmaps/a
    expect: {code: 200, metadata.finalizers: [orphan]}
  - DELETE: configmaps/a
    body: {propagationPolicy: Foreground}
    expect: {code: 200, metadata.finalizers: [foregroundDeletion]}
  - DELETE: configmaps/a
    body: {propagationPolicy: Background}
    expect: {code: 200, kind: Status}
  - GET: configmaps/a
    expect: {code: 404, reason: NotFound, causes: []}

- case: a namespace goes when it is finalized
  steps:
  - DELETE: namespaces/$ns
    save: n1
    expect: {code: 200, metadata.deletionGracePeriodSeconds: null, status: {phase: Terminating}}
  - DELETE: namespaces/$ns
    since: n1
    expect: {code: 200, changed: []}
  - PUT: namespaces/$ns/finalize
    from: n1
    set: {spec.finalizers: []}
    expect: {code: 200, spec: {}}
  - GET: namespaces/$ns
    expect: {code: 404, reason: NotFound, causes: []}
