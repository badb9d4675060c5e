# What extends the API server or guards it: definitions and their objects, webhooks, policies and roles.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: gadgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Gadget, plural: gadgets, listKind: GadgetList}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}, scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.size, labelSelectorPath: .status.selector}}
      schema:
        openAPIV3Schema:
          type: object
          description: text
          properties:
            apiVersion: {type: string}
            metadata: {type: object, properties: {name: {type: string, maxLength: 40}}}
            spec:
              type: object
              required: [size]
              x-kubernetes-validations:
                - {rule: "!has(self.limit) || self.size <= self.limit", messageExpression: "'too large for ' + self.mode"}
                - {rule: "!oldSelf.hasValue() || self.size >= oldSelf.value().size", optionalOldSelf: true}
              properties:
                size: {type: integer, maximum: 100, exclusiveMaximum: true}
                limit: {type: number, multipleOf: 2, nullable: true}
                mode: {type: string, default: a, minLength: 1, maxLength: 40, x-kubernetes-validations: [{rule: self == oldSelf, message: is fixed}]}
                since: {type: string, format: date-time}
                amount: {anyOf: [{type: integer}, {type: string}], x-kubernetes-int-or-string: true, pattern: "^[0-9]+Mi$"}
                free: {type: object, x-kubernetes-preserve-unknown-fields: true}
                inner: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
                zones: {type: array, minItems: 1, maxItems: 8, x-kubernetes-list-type: set, items: {type: string, maxLength: 8, enum: [a, b]}, x-kubernetes-validations: [{rule: "self.all(z, z.size() > 0)"}]}
                tags: {type: object, maxProperties: 2, additionalProperties: {type: string}}
                source:
                  type: object
                  properties: {file: {type: string}, address: {type: string, format: ipv4}}
                  oneOf: [{required: [file]}, {required: [address]}]
                  not: {properties: {file: {enum: [/a]}}, required: [file]}
                ports:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [port, protocol]
                  items: {type: object, required: [port], properties: {port: {type: integer, format: int32}, protocol: {type: string, default: TCP}}}
            status: {type: object, properties: {size: {type: integer}, selector: {type: string}, ready: {type: boolean, default: false}}}
---
# Its definition is the stored copy of the one above.
apiVersion: stored.example.com/v1
kind: Gadget
metadata: {name: one, labels: {app: a}, finalizers: [hold]}
spec:
  size: 2
  limit: 40
  mode: b
  since: "2020-01-01T00:00:00Z"
  amount: 5Mi
  free: {a: {b: c}}
  inner: {apiVersion: v1, kind: ConfigMap, metadata: {name: a, labels: {app: a}}, data: {a: b}}
  zones: [a, b]
  tags: {a: b, c: d}
  source: {address: 192.0.2.1}
  ports: [{port: 80}, {port: 80, protocol: UDP}]
  unknown: a
status: {size: 1, selector: app=a, ready: true}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: racks.example.com.k8s.io, annotations: {api-approved.kubernetes.io: "https://example.com/review"}}
spec:
  group: example.com.k8s.io
  scope: Cluster
  names: {kind: Rack, plural: racks}
  conversion:
    strategy: Webhook
    webhook: {conversionReviewVersions: [v1], clientConfig: {service: {namespace: default, name: hooks, path: /convert, port: 443}}}
  versions:
    - name: v1
      served: true
      storage: true
      additionalPrinterColumns: [{name: Age, type: date, format: date-time, priority: 1, jsonPath: .metadata.creationTimestamp}]
      selectableFields: [{jsonPath: .zone}]
      schema: {openAPIV3Schema: {type: object, properties: {zone: {type: string}}}}
    - name: v1beta1
      served: false
      storage: false
      deprecated: true
      deprecationWarning: text
      subresources: {status: {}}
      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: defaults}
webhooks:
  - name: defaults.example.com
    admissionReviewVersions: [v1, v1beta1]
    sideEffects: NoneOnDryRun
    failurePolicy: Ignore
    reinvocationPolicy: IfNeeded
    clientConfig: {url: "https://127.0.0.1:1/defaults", caBundle: YQ==}
    namespaceSelector: {matchExpressions: [{key: absent, operator: Exists}]}
    matchConditions:
      - {name: example.com/allowed, expression: "authorizer.group('').resource('pods').check('get').allowed()"}
      - {name: named, expression: "object.metadata.name != request.name"}
    rules: [{apiGroups: [absent.example.com], apiVersions: ["*"], resources: ["*", "racks/*", "*/scale"], operations: ["*"], scope: Cluster}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: bounded}
spec:
  failurePolicy: Ignore
  paramKind: {apiVersion: v1, kind: ConfigMap}
  matchConstraints:
    matchPolicy: Exact
    objectSelector: {matchLabels: {app: a}}
    namespaceSelector: {matchExpressions: [{key: team, operator: Exists}]}
    resourceRules: [{apiGroups: [apps], apiVersions: [v1], resources: [deployments], operations: [CREATE, UPDATE], scope: Namespaced}]
    excludeResourceRules: [{apiGroups: ["*"], apiVersions: ["*"], resources: ["*/*"], operations: [DELETE], resourceNames: [a]}]
  matchConditions: [{name: placed, expression: "namespaceObject.metadata.name != 'a'"}]
  variables: [{name: most, expression: int(params.data.most)}, {name: fits, expression: object.spec.replicas <= variables.most}]
  validations: [{expression: variables.fits, messageExpression: "'at most ' + string(variables.most)", reason: Invalid}]
  auditAnnotations: [{key: replicas, valueExpression: string(object.spec.replicas)}]
status:
  observedGeneration: 1
  typeChecking: {expressionWarnings: [{fieldRef: "spec.validations[0].expression", warning: text}]}
  conditions: [{type: Ready, status: "True", reason: Checked, message: text, lastTransitionTime: "2020-01-01T00:00:00Z"}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: named}
spec:
  policyName: absent
  validationActions: [Warn, Audit]
  paramRef: {name: bounds, namespace: default, parameterNotFoundAction: Deny}
  matchResources:
    matchPolicy: Equivalent
    objectSelector: {matchLabels: {app: a}}
    resourceRules: [{apiGroups: [apps], apiVersions: [v1], resources: [deployments], operations: [CREATE], resourceNames: [a]}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: selecting}
spec: {policyName: absent, validationActions: [Deny], paramRef: {selector: {matchLabels: {app: a}}, parameterNotFoundAction: Allow}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: "team:reader"}
rules: [{apiGroups: [""], resources: [pods, pods/log], resourceNames: [a], verbs: [get, list]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: gathered}
aggregationRule: {clusterRoleSelectors: [{matchLabels: {app: a}}, {matchExpressions: [{key: team, operator: In, values: [a]}]}]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: gathered}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: gathered}
subjects: [{kind: ServiceAccount, name: agent, namespace: default}, {kind: User, name: jane}]
