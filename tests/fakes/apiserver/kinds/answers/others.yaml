# Answers of Kubernetes 1.34.3; answers_test.cpp describes the format.
object: {apiVersion: v1, kind: Node, metadata: {name: a}}
gains: {spec: {taints: [{key: node.kubernetes.io/not-ready, effect: NoSchedule}]}, status: {daemonEndpoints: {
      kubeletEndpoint: {Port: 0}}, nodeInfo: {machineID: '', systemUUID: '', bootID: '', kernelVersion: '',
      osImage: '', containerRuntimeVersion: '', kubeletVersion: '', kubeProxyVersion: '', operatingSystem: '',
      architecture: ''}}}
cases:
  - case: ranges and capacity
    set: {spec.podCIDRs: [10.1.0.0/24], status.capacity: {cpu: 2}}
    gains: {spec.podCIDR: 10.1.0.0/24, status.allocatable: {cpu: '2'}, status.capacity.cpu: '2'}
  - case: bad taints and amounts
    set: {spec.taints: [{key: a, effect: NoSchedule}, {key: a, value: b, effect: NoSchedule}, {key: b}], spec.podCIDR: 10.1.0.0,
      status.capacity: {a.io/gpu: 500m}}
    faults:
      - 'metadata.taints[1]: Duplicate value*: taints must be unique by key and effect pair'
      - 'metadata.taints[2].effect: Required value'
      - 'spec.podCIDRs[0]: Invalid value: "10.1.0.0": must be a valid CIDR value,*'
      - 'status.allocatable.a.io/gpu: Invalid value: "500m": must be an integer'
      - 'status.capacity.a.io/gpu: Invalid value: "500m": must be an integer'
  - case: new range
    set: {spec.podCIDR: 10.1.0.0/24}
    then:
      - {spec.podCIDR: 10.2.0.0/24}
    faults:
      - 'spec.podCIDRs: Forbidden: node updates may not change podCIDR except from "" to valid'
  - case: one address twice
    then:
      - {status.addresses: [{type: Hostname, address: a}, {type: Hostname, address: a}]}
    faults:
      - 'status.addresses[1]: Duplicate value*'
---
object: {apiVersion: v1, kind: Namespace, metadata: {name: a}}
gains: {metadata.labels: {kubernetes.io/metadata.name: a}, spec: {finalizers: [kubernetes]}, status: {phase: Active}}
cases:
  - case: dotted name
    set: {metadata.name: a.b}
    faults:
      - 'metadata.name: Invalid value: "a.b": must not contain dots'
  - case: finalizers
    set: {spec.finalizers: [a.io/hold]}
    gains: {spec.finalizers.1: kubernetes}
  - case: plain finalizer
    set: {spec.finalizers: [hold]}
    faults:
      - 'spec.finalizers: Invalid value: "hold": name is neither a standard finalizer name nor is it fully
        qualified'
  - case: label and finalizer come back
    set: {metadata.name: b}
    then:
      - {metadata.labels: null, spec.finalizers: null}
    gains: {metadata.labels: {kubernetes.io/metadata.name: b}, spec.finalizers: [kubernetes]}
  - case: terminating without a deletion
    set: {metadata.name: c}
    then:
      - {status.phase: Terminating}
    faults:
      - 'status.Phase: Invalid value: "Terminating": may only be ''Active'' if `deletionTimestamp` is empty'
---
object: {apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: default}}
gains: {}
cases:
  - case: bad keys
    set: {data: {a/b: x, ..c: x, both: x}, binaryData: {both: eA==}}
    faults:
      - 'data[..c]: Invalid value: "..c": must not start with ''..'''
      - 'data[a/b]: Invalid value: "a/b": a valid config key must consist of alphanumeric characters, ''-'',
        ''_'' or ''.''*'
      - 'data[both]: Invalid value: "both": duplicate of key present in binaryData'
  - case: too much
    set: {data.k: {$times: 65537, $text: sixteen-letters!}}
    faults:
      - '[]: Too long: may not be more than 1048576 bytes'
  - case: thawed
    set: {immutable: true}
    then:
      - {immutable: false, data: {k: v}}
    faults:
      - 'data: Forbidden: field is immutable when `immutable` is set'
      - 'immutable: Forbidden: field is immutable when `immutable` is set'
---
object: {apiVersion: v1, kind: Secret, metadata: {name: a, namespace: default}}
gains: {type: Opaque}
cases:
  - case: plain text
    set: {stringData: {k: v}}
    gains: {data: {k: dg==}, stringData: null}
  - case: certificate without a key
    set: {type: kubernetes.io/tls, stringData: {tls.crt: x}}
    faults:
      - 'data[tls.key]: Required value'
  - case: pull secret
    set: {type: kubernetes.io/dockerconfigjson, stringData: {.dockerconfigjson: '{}'}}
    gains: {data: {.dockerconfigjson: e30=}, stringData: null}
  - case: token without an account
    set: {type: kubernetes.io/service-account-token}
    faults:
      - 'metadata.annotations[kubernetes.io/service-account.name]: Required value'
---
object: {apiVersion: v1, kind: Service, metadata: {name: a, namespace: default}, spec: {clusterIP: 10.96.0.77,
    ports: [{port: 80}]}}
gains: {spec.clusterIPs: [10.96.0.77], spec.internalTrafficPolicy: Cluster, spec.ipFamilies: [IPv4], spec.ipFamilyPolicy: SingleStack,
  spec.ports.0.protocol: TCP, spec.ports.0.targetPort: 80, spec.sessionAffinity: None, spec.type: ClusterIP,
  status: {loadBalancer: {}}}
cases:
  - case: name that starts with a digit
    set: {metadata.name: 1a}
    faults:
      - 'metadata.name: Invalid value: "1a": a DNS-1035 label must consist of lower case alphanumeric characters
        or ''-'',*'
  - case: headless
    set: {spec: {clusterIP: None, selector: {a: b}}}
    gains: {spec.clusterIPs: [None], spec.internalTrafficPolicy: Cluster, spec.ipFamilies: [IPv4], spec.ipFamilyPolicy: SingleStack,
      spec.sessionAffinity: None, spec.type: ClusterIP}
  - case: headless without a selector
    set: {spec: {clusterIP: None}}
    gains: {spec.clusterIPs: [None], spec.internalTrafficPolicy: Cluster, spec.ipFamilies: [IPv4, IPv6], spec.ipFamilyPolicy: RequireDualStack,
      spec.sessionAffinity: None, spec.type: ClusterIP}
  - case: external name
    set: {spec: {type: ExternalName, externalName: a.io.}}
    gains: {spec.sessionAffinity: None}
  - case: node port with affinity
    set: {spec.type: NodePort, spec.ports.0.nodePort: 30001, spec.sessionAffinity: ClientIP}
    gains: {spec.externalTrafficPolicy: Cluster, spec.sessionAffinityConfig: {clientIP: {timeoutSeconds: 10800}}}
  - case: node port on a cluster IP
    set: {spec.ports.0.nodePort: 30001, spec.externalTrafficPolicy: Local}
    faults:
      - 'spec.externalTrafficPolicy: Invalid value: "Local": may only be set for externally-accessible services'
      - 'spec.ports[0].nodePort: Forbidden: may not be used when `type` is ''ClusterIP'''
  - case: unnamed ports
    set: {spec.ports: [{port: 80}, {port: 80, targetPort: 70000}]}
    faults:
      - 'spec.ports[0].name: Required value'
      - 'spec.ports[1].name: Required value'
      - 'spec.ports[1].targetPort: Invalid value: 70000: must be between 1 and 65535, inclusive'
      - 'spec.ports[1]: Duplicate value*'
  - case: no ports
    set: {spec.ports: null}
    faults:
      - 'spec.ports: Required value'
  - case: address left out
    then:
      - {spec.clusterIP: null, spec.clusterIPs: null}
    gains: {spec.clusterIP: 10.96.0.77, spec.clusterIPs: [10.96.0.77]}
  - case: address changed
    then:
      - {spec.clusterIP: 10.96.0.78, spec.clusterIPs: [10.96.0.78]}
    faults:
      - 'spec.clusterIPs[0]: Invalid value*: may not change once set'
  - case: node port given up
    set: {spec.type: NodePort}
    then:
      - {spec.type: ClusterIP}
    gains: {spec.externalTrafficPolicy: null, spec.ports.0.nodePort: null}
---
object: {apiVersion: v1, kind: Event, metadata: {name: 'A:b', namespace: default}, involvedObject: {kind: Node,
    name: n1}}
gains: {reportingComponent: '', reportingInstance: '', source: {}}
cases:
  - case: event of another namespace
    set: {involvedObject.namespace: admin}
    faults:
      - 'involvedObject.namespace: Invalid value: "admin": does not match event.namespace'
  - case: timed event without a reporter
    set: {eventTime: '2025-01-01T00:00:00.000000Z'}
    faults:
      - 'action: Required value'
      - 'reason: Required value'
      - 'reportingComponent: Invalid value: "": name part must be non-empty'
      - 'reportingComponent: Invalid value: "": name part must consist of alphanumeric characters, ''-'',
        ''_'' or ''.'', and must*'
      - 'reportingComponent: Required value'
      - 'reportingInstance: Required value'
---
object: {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: a, namespace: default}}
gains: {spec: {}}
cases:
  - case: no duration
    set: {spec: {leaseDurationSeconds: 0, leaseTransitions: -1}}
    faults:
      - 'spec.leaseDurationSeconds: Invalid value: 0: must be greater than 0'
      - 'spec.leaseTransitions: Invalid value: -1: must be greater than or equal to 0'
---
object: {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: a}, value: 5}
gains: {metadata.generation: 1, preemptionPolicy: PreemptLowerPriority}
cases:
  - case: too high
    set: {value: 1000000001}
    faults:
      - 'value: Forbidden: maximum allowed value of a user defined priority is 1000000000'
  - case: reserved name
    set: {metadata.name: system-mine}
    faults:
      - 'metadata.name: Forbidden: priority class names with ''system-'' prefix are reserved for system
        use only. error:*'
  - case: new value
    then:
      - {value: 6}
    faults:
      - 'value: Forbidden: may not be changed in an update.'
---
object: {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: 'a:B', namespace: default}}
gains: {}
cases:
  - case: incomplete rules
    set: {rules: [{}, {verbs: [get], nonResourceURLs: [/x], resources: [pods]}]}
    faults:
      - 'rules[0].apiGroups: Required value: resource rules must supply at least one api group'
      - 'rules[0].resources: Required value: resource rules must supply at least one resource'
      - 'rules[0].verbs: Required value: verbs must contain at least one value'
      - 'rules[1].nonResourceURLs: Invalid value*: namespaced rules cannot apply to non-resource URLs'
      - 'rules[1].nonResourceURLs: Invalid value*: rules cannot apply to both regular resources and non-resource
        URLs'
---
object: {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: a}, roleRef: {kind: ClusterRole,
    name: view}, subjects: [{kind: User, name: u}]}
gains: {roleRef.apiGroup: rbac.authorization.k8s.io, subjects.0.apiGroup: rbac.authorization.k8s.io}
cases:
  - case: bad subjects
    set: {roleRef.kind: Role, subjects: [{kind: ServiceAccount, name: s}, {kind: Robot}]}
    faults:
      - 'roleRef.kind: Unsupported value: "Role": supported values: "ClusterRole"'
      - 'subjects[0].namespace: Required value'
      - 'subjects[1].kind: Unsupported value: "Robot": supported values: "ServiceAccount", "User", "Group"'
      - 'subjects[1].name: Required value'
  - case: new role
    then:
      - {roleRef.name: edit}
    faults:
      - 'roleRef: Invalid value*: cannot change roleRef'
---
object: {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: a}, provisioner: a.io/lvm}
gains: {reclaimPolicy: Delete, volumeBindingMode: Immediate}
cases:
  - case: bad class
    set: {provisioner: '', reclaimPolicy: Recycle}
    faults:
      - 'provisioner: Required value'
      - 'reclaimPolicy: Unsupported value: "Recycle": supported values: "Delete", "Retain"'
  - case: new parameters
    then:
      - {parameters: {a: b}, provisioner: b.io, reclaimPolicy: Retain}
    faults:
      - 'parameters: Forbidden: updates to parameters are forbidden.'
      - 'provisioner: Forbidden: updates to provisioner are forbidden.'
      - 'reclaimPolicy: Forbidden: updates to reclaimPolicy are forbidden.'
---
object: {apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: {name: a.io}, spec: {}}
gains: {spec.attachRequired: true, spec.fsGroupPolicy: ReadWriteOnceWithFSType, spec.podInfoOnMount: false, spec.requiresRepublish: false,
  spec.seLinuxMount: false, spec.storageCapacity: false, spec.volumeLifecycleModes: [Persistent]}
cases:
  - case: pod information
    then:
      - {spec.podInfoOnMount: true}
    gains: {metadata.generation: 1}
  - case: no longer attached
    then:
      - {spec.attachRequired: false}
    faults:
      - 'spec.attachedRequired: Invalid value: false: field is immutable'
---
object: {apiVersion: admissionregistration.k8s.io/v1, kind: MutatingWebhookConfiguration, metadata: {name: a},
  webhooks: [{name: a.b.io, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {service: {
          name: s, namespace: default}}, rules: [{operations: [CREATE], apiGroups: [a.io], apiVersions: [
            v1], resources: [things]}]}]}
gains: {metadata.generation: 1, webhooks.0.clientConfig.service.port: 443, webhooks.0.failurePolicy: Fail, webhooks.0.matchPolicy: Equivalent,
  webhooks.0.namespaceSelector: {}, webhooks.0.objectSelector: {}, webhooks.0.reinvocationPolicy: Never,
  webhooks.0.rules.0.scope: '*', webhooks.0.timeoutSeconds: 10}
cases:
  - case: incomplete webhook
    set: {webhooks: [{name: a.io, clientConfig: {}, timeoutSeconds: 31}]}
    faults:
      - 'webhooks[0].admissionReviewVersions: Required value: must specify one of v1, v1beta1'
      - 'webhooks[0].clientConfig: Required value: exactly one of url or service is required'
      - 'webhooks[0].name: Invalid value: "a.io": should be a domain with at least three segments separated
        by dots'
      - 'webhooks[0].sideEffects: Required value: must specify one of None, NoneOnDryRun'
      - 'webhooks[0].timeoutSeconds: Invalid value: 31: the timeout value must be between 1 and 30 seconds'
