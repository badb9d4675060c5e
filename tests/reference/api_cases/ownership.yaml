# Server-side apply and strategic patches, as Kubernetes 1.34.3 answers them.
objects:
  map: {apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {k: v}}
  daemonset: {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: a}, spec: {selector: {matchLabels: {role: work}},
    template: {metadata: {labels: {role: work}}, spec: {containers: [{name: c, image: "tool:1"}]}}}}
  pod: {apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {schedulerName: nobody,
    automountServiceAccountToken: false, containers: [{name: c, image: "tool:1"}]}}

cases:
- case: a creator owns the defaults too, and an applier only what it says
  steps:
  - POST: daemonsets?fieldManager=carl
    from: daemonset
    set: {metadata.finalizers: [example.com/a], spec.template.spec.containers.0.ports: [{containerPort: 80}]}
    expect: {code: 201, 'metadata.managedFields.0.fieldsV1.f:spec': {'f:revisionHistoryLimit': {}, 'f:selector': {},
      'f:template': {'f:metadata': {'f:labels': {.: {}, 'f:role': {}}}, 'f:spec': {'f:containers': {
      'k:{"name":"c"}': {.: {}, 'f:image': {}, 'f:imagePullPolicy': {}, 'f:name': {}, 'f:ports': {
      .: {}, 'k:{"containerPort":80,"protocol":"TCP"}': {.: {}, 'f:containerPort': {},
      'f:protocol': {}}}, 'f:resources': {}, 'f:terminationMessagePath': {}, 'f:terminationMessagePolicy': {}}},
      'f:dnsPolicy': {}, 'f:restartPolicy': {}, 'f:schedulerName': {}, 'f:securityContext': {},
      'f:terminationGracePeriodSeconds': {}}}, 'f:updateStrategy': {'f:rollingUpdate': {.: {},
      'f:maxSurge': {}, 'f:maxUnavailable': {}}, 'f:type': {}}}, 'metadata.managedFields.0.fieldsV1.f:metadata.f:finalizers': {
      .: {}, 'v:"example.com/a"': {}}, status: {currentNumberScheduled: 0, numberMisscheduled: 0,
      desiredNumberScheduled: 0, numberReady: 0}}
  - PATCH: daemonsets/b?fieldManager=ann
    type: apply
    from: daemonset
    set: {metadata.name: b, metadata.labels: {a: b}, spec.template.spec.containers.0.ports: [{containerPort: 80}],
      status: {numberReady: 3}}
    expect: {code: 201, metadata.managedFields.0.fieldsV1: {'f:metadata': {'f:labels': {'f:a': {}}}, 'f:spec': {
      'f:selector': {}, 'f:template': {'f:metadata': {'f:labels': {'f:role': {}}}, 'f:spec': {
      'f:containers': {'k:{"name":"c"}': {.: {}, 'f:image': {}, 'f:name': {}, 'f:ports': {
      'k:{"containerPort":80,"protocol":"TCP"}': {.: {}, 'f:containerPort': {}}}}}}}}},
      status: {currentNumberScheduled: 0, numberMisscheduled: 0, desiredNumberScheduled: 0, numberReady: 0}}
  - PATCH: daemonsets/b?fieldManager=ann
    type: apply
    from: daemonset
    set: {metadata.name: b}
    expect: {code: 200, metadata.labels: null, metadata.generation: 2, spec.template.spec.containers: [
      {name: c, image: 'tool:1', resources: {}, terminationMessagePath: /dev/termination-log,
      terminationMessagePolicy: File, imagePullPolicy: IfNotPresent}]}

- case: an apply that only changes owners is a write
  steps:
  - POST: configmaps?fieldManager=carl
    from: map
    save: a
  - PATCH: configmaps/a?fieldManager=ann
    type: apply
    from: map
    since: a
    expect: {code: 200, changed: [metadata.resourceVersion], metadata.managedFields.*.manager: [ann, carl]}
  - PATCH: configmaps/a?fieldManager=bob
    type: apply
    from: map
    set: {data.k: w}
    expect: {code: 409, reason: Conflict, causes: [.data.k FieldManagerConflict], message: 'Apply failed
      with 2 conflicts: conflicts with "ann":

      - .data.k

      conflicts with "carl" using v1:

      - .data.k'}
  - PATCH: configmaps/a?fieldManager=dan
    type: merge
    body: {data: {k: x}}
    expect: {code: 200, metadata.managedFields.*.manager.@sorted: [carl, dan]}
  - PATCH: configmaps/a?fieldManager=ann
    type: apply
    from: map
    expect: {code: 409, reason: Conflict, causes: [.data.k FieldManagerConflict], message: 'Apply failed
      with 1 conflict: conflict with "dan" using v1: .data.k'}
  - PATCH: configmaps/a
    type: merge
    body: {metadata: {managedFields: [{}]}}
    expect: {code: 200, metadata.managedFields: null}

- case: applied items keep their order among those of others
  steps:
  - PATCH: daemonsets/a?fieldManager=ann
    type: apply
    from: daemonset
    set: {spec.template.spec.containers.0.env: [{name: A}, {name: B}, {name: C}]}
  - PATCH: daemonsets/a?fieldManager=bob
    type: apply
    from: daemonset
    set: {spec.template.spec.containers.0.env: [{name: X}, {name: B}, {name: Z}]}
    expect: {code: 200, spec.template.spec.containers.0.env.*.name: [A, X, B, C, Z]}
  - PATCH: daemonsets/a?fieldManager=ann
    type: apply
    from: daemonset
    set: {spec.template.spec.containers.0.env: [{name: C}, {name: D}, {name: A}]}
    expect: {code: 200, spec.template.spec.containers.0.env.*.name: [X, B, C, Z, D, A]}
  - PATCH: daemonsets/a?fieldManager=bob
    type: apply
    from: daemonset
    set: {spec.template.spec.containers.0.env: [{name: Z}, {name: X}]}
    expect: {code: 200, spec.template.spec.containers.0.env.*.name: [C, Z, D, A, X]}
  - PATCH: daemonsets/a?fieldManager=bob
    type: apply
    from: daemonset
    set: {spec.template.spec.containers.0.env: [{name: Z}, {name: Z}]}
    or: {code: 400, message~: duplicate entries for key}
    expect: {code: 500, reason: null, causes: [], message~: duplicate entries for key}

- case: an applied null or empty value clears what the applier owned
  steps:
  - PATCH: daemonsets/a?fieldManager=ann
    type: apply
    from: daemonset
    set: {metadata.labels: {a: b}, metadata.finalizers: [example.com/a], spec.template.spec.nodeSelector: {a: b},
      spec.template.spec.containers.0.resources: {limits: {cpu: 0.5}}}
  - PATCH: daemonsets/a?fieldManager=ann
    type: apply
    body: {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: a, labels: null, finalizers: []},
      spec: {selector: {matchLabels: {role: work}}, template: {metadata: {labels: {role: work}},
      spec: {nodeSelector: {}, containers: [{name: c, image: "tool:1", resources: {}}]}}}}
    expect: {code: 200, metadata.labels: null, metadata.finalizers: null, spec.template.spec.nodeSelector: null,
      spec.template.spec.containers.0.resources: {}}

- case: a strategic patch orders a merged list
  steps:
  - POST: daemonsets
    from: daemonset
    set: {metadata.finalizers: [example.com/a], spec.template.spec.containers.0.env: [{name: A}, {name: B}, {name: C}]}
  - PATCH: daemonsets/a
    type: strategic
    body: {metadata: {finalizers: [example.com/b]}, spec: {template: {spec: {containers: [{name: c, env: [{name: D}]}]}}}}
    expect: {code: 200, metadata.finalizers: [example.com/b, example.com/a], spec.template.spec.containers.0.env.*.name: [
      D, A, B, C]}
  - PATCH: daemonsets/a
    type: strategic
    body: {spec: {template: {spec: {containers: [{name: c, env: [{name: C}, {name: E}, {name: A}]}]}}}}
    expect: {code: 200, spec.template.spec.containers.0.env.*.name: [D, B, C, E, A]}
  - PATCH: daemonsets/a
    type: strategic
    body: {spec: {template: {spec: {containers: [{name: c, env: [{$patch: replace}, {name: Q}]}]}}}}
    expect: {code: 200, spec.template.spec.containers.0.env.*.name: [Q]}
  - PATCH: daemonsets/a
    type: json
    body: [{op: replace, path: /spec/minReadySeconds, value: 3}]
    expect: {code: 200, spec.minReadySeconds: 3}

- case: a pod's status is as Go writes it
  steps:
  - POST: pods
    from: pod
    save: a
  - PATCH: pods/a/status
    type: strategic
    body: {status: {startTime: "2026-01-01T02:00:00.5+02:00", conditions: [{type: Oiled, status: "True"}],
      containerStatuses: [{name: c, state: {terminated: {exitCode: 0}}}]}}
    expect: {code: 200, status: {phase: Pending, conditions: [{type: Oiled, status: 'True', lastProbeTime: null,
      lastTransitionTime: null}], startTime: '2026-01-01T00:00:00Z', containerStatuses: [
      {name: c, state: {terminated: {exitCode: 0, startedAt: null, finishedAt: null}}, lastState: {},
      ready: false, restartCount: 0, image: '', imageID: ''}], qosClass: BestEffort}}
  - PUT: pods/a
    from: pod
    set: {metadata.uid: other}
    expect: {code: 409, reason: Conflict, causes: []}
  - PATCH: pods/a?fieldValidation=Strict
    type: strategic
    body: {spec: {bogus: 1}}
    expect: {code: 422, reason: Invalid, causes: [patch FieldValueInvalid], message~: unknown field "spec.bogus"}
  - POST: pods
    from: pod
    set: {spec.hostNetwork: "yes"}
    expect: {code: 400, reason: BadRequest, causes: [], message: 'Pod in version "v1" cannot be handled
      as a Pod: json: cannot unmarshal string into Go struct field PodSpec.spec.hostNetwork of
      type bool'}
