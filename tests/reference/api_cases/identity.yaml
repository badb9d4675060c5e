# Tokens, reviews and impersonation, as Kubernetes 1.34.3 answers them.
objects:
  pod: {apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {nodeName: $ns, terminationGracePeriodSeconds: 0,
    containers: [{name: c, image: "tool:1"}]}}

cases:
- case: a token that is bound to a pod
  steps:
  - POST: pods
    from: pod
    save: pod
  - POST: serviceaccounts/default/token
    body: {spec: {boundObjectRef: {apiVersion: v1, kind: Pod, name: a}}}
    save: t
    expect: {code: 201, metadata.name: default, metadata.namespace: $ns, spec.boundObjectRef.uid.@set: false,
      status.expirationTimestamp.@set: true}
  - POST: /apis/authentication.k8s.io/v1/tokenreviews
    body: {spec: {token: $(t.status.token)}}
    expect: {code: 201, status.authenticated: true, status.user.username: 'system:serviceaccount:$ns:default',
      status.user.groups: ['system:serviceaccounts', 'system:serviceaccounts:$ns', 'system:authenticated'],
      status.user.uid.@set: true, status.user.extra.authentication\.kubernetes\.io/node-name: [
      $ns], status.user.extra.authentication\.kubernetes\.io/pod-name: [a], status.user.extra.@len: 4,
      status.user.extra.authentication\.kubernetes\.io/pod-uid.0: $(pod.metadata.uid)}
  - POST: /apis/authentication.k8s.io/v1/selfsubjectreviews
    body: {}
    token: $(t.status.token)
    expect: {code: 201, status.userInfo.uid.@set: true, status.userInfo.extra.@len: 4}
  - POST: /apis/authentication.k8s.io/v1/tokenreviews
    body: {spec: {token: $(t.status.token), audiences: [vault]}}
    expect: {code: 201, status.authenticated: null, status.error~: audiences}
  - POST: /apis/authentication.k8s.io/v1/tokenreviews
    body: {spec: {token: made-up}}
    expect: {code: 201, status.authenticated: null, status.user: {}, status.error~: invalid bearer token}
  - POST: /apis/authentication.k8s.io/v1/tokenreviews
    body: {spec: {}}
    expect: {code: 400, reason: BadRequest, causes: []}

- case: faulty requests for tokens
  steps:
  - POST: pods
    from: pod
  - POST: serviceaccounts
    body: {metadata: {name: other}}
  - POST: serviceaccounts/other/token
    body: {spec: {boundObjectRef: {apiVersion: v1, kind: Pod, name: a}}}
    expect: {code: 400, reason: BadRequest, causes: []}
  - POST: serviceaccounts/default/token
    body: {spec: {boundObjectRef: {apiVersion: v1, kind: Pod, name: absent}}}
    expect: {code: 404, reason: NotFound, causes: []}
  - POST: serviceaccounts/default/token
    body: {spec: {boundObjectRef: {apiVersion: v1, kind: Pod, name: a, uid: other}}}
    expect: {code: 409, reason: Conflict, causes: []}
  - POST: serviceaccounts/default/token
    body: {spec: {boundObjectRef: {apiVersion: v1, kind: ConfigMap, name: a}}}
    expect: {code: 400, reason: BadRequest, causes: []}
  - POST: serviceaccounts/default/token
    body: {spec: {boundObjectRef: {}}}
    expect: {code: 400, reason: BadRequest, causes: []}
  - POST: serviceaccounts/default/token
    body: {spec: {expirationSeconds: 4294967297}}
    expect: {code: 422, reason: Invalid, causes: [spec.expirationSeconds FieldValueInvalid]}
  - POST: serviceaccounts/default/token
    body: {metadata: {name: other}, spec: {}}
    expect: {code: 422, reason: Invalid, causes: [metadata.name FieldValueInvalid]}
  - POST: serviceaccounts/default/token?dryRun=All
    body: {spec: {}}
    expect: {code: 201, status.token.@set: true}
  - GET: serviceaccounts/default/token
    expect: {code: 405, reason: MethodNotAllowed, causes: []}

- case: impersonation
  steps:
  - POST: serviceaccounts/default/token
    body: {spec: {}}
    save: t
  - POST: /apis/authentication.k8s.io/v1/selfsubjectreviews
    body: {}
    headers: {Impersonate-User: ann, Impersonate-Group: staff, Impersonate-Uid: u1, Impersonate-Extra-Example.com%2fScope: x}
    expect: {code: 201, status.userInfo: {username: ann, uid: u1, groups: [staff, 'system:authenticated'],
      extra: {example.com/scope: [x]}}}
  - POST: /apis/authentication.k8s.io/v1/selfsubjectreviews
    body: {}
    headers: {Impersonate-User: "system:serviceaccount:$ns:absent"}
    expect: {code: 201, status.userInfo: {username: 'system:serviceaccount:$ns:absent', groups: ['system:serviceaccounts',
      'system:serviceaccounts:$ns', 'system:authenticated']}}
  - GET: pods
    headers: {Impersonate-User: ann}
    token: $(t.status.token)
    expect: {code: 403, reason: Forbidden, causes: [], message: 'users "ann" is forbidden: User "system:serviceaccount:$ns:default"
      cannot impersonate resource "users" in API group "" at the cluster scope'}
  - GET: pods
    headers: {Impersonate-Group: staff}
    or: {code: 400}
    expect: {code: 500}
  - POST: pods?dryRun=Some
    raw: ['{']
    token: $(t.status.token)
    expect: {code: 403, reason: Forbidden, causes: []}
  - GET: /apis/nothing.example.com/v1/things
    token: $(t.status.token)
    expect: {code: 403, reason: Forbidden, causes: []}
  - GET: /metrics
    token: $(t.status.token)
    expect: {code: 403, reason: Forbidden, causes: [], message: 'forbidden: User "system:serviceaccount:$ns:default"
      cannot get path "/metrics"'}
  - GET: /api/v1/namespaces/$ns
    token: $(t.status.token)
    expect: {code: 403, reason: Forbidden, causes: [], message: 'namespaces "$ns" is forbidden: User "system:serviceaccount:$ns:default"
      cannot get resource "namespaces" in API group "" in the namespace "$ns"'}

- case: reviews of access
  steps:
  - POST: roles
    body: {metadata: {name: r}, rules: [{apiGroups: [""], resources: [pods], verbs: [list]}]}
  - POST: rolebindings
    body: {metadata: {name: b}, roleRef: {kind: Role, name: r}, subjects: [{kind: User, name: ann}]}
  - POST: /apis/authorization.k8s.io/v1/subjectaccessreviews
    body: {spec: {user: ann, resourceAttributes: {namespace: $ns, verb: list, resource: pods}}}
    until: {status.allowed: true}
    expect: {code: 201, status: {allowed: true, reason: 'RBAC: allowed by RoleBinding "b/$ns" of Role "r"
      to User "ann"'}}
  - POST: /apis/authorization.k8s.io/v1/subjectaccessreviews
    body: {spec: {user: ann, resourceAttributes: {verb: list, resource: pods}}}
    expect: {code: 201, status: {allowed: false}}
  - POST: /apis/authorization.k8s.io/v1/selfsubjectaccessreviews
    body: {spec: {nonResourceAttributes: {verb: get, path: /apis/apps}}}
    headers: {Impersonate-User: ann}
    expect: {code: 201, status.allowed: true}
  - POST: /apis/authorization.k8s.io/v1/selfsubjectrulesreviews
    body: {spec: {namespace: $ns}}
    headers: {Impersonate-User: ann}
    expect: {code: 201, status.incomplete: false, status.resourceRules.@len: 3, text~: [list, /version]}
  - POST: /apis/authorization.k8s.io/v1/selfsubjectrulesreviews
    body: {spec: {}}
    expect: {code: 400, reason: BadRequest, causes: []}
