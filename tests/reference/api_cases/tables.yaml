# The columns that kubectl prints, as Kubernetes 1.34.3 gives them.
objects:
  pod: {metadata: {name: a}, spec: {schedulerName: nobody, readinessGates: [{conditionType: Gate}],
    initContainers: [{name: i, image: x}, {name: s, image: x, restartPolicy: Always}],
    containers: [{name: c, image: x}, {name: d, image: x}]}}
  workload: {metadata: {name: a}, spec: {selector: {matchLabels: {app: a}}, template: {metadata: {labels: {app: a}},
    spec: {nodeSelector: {pool: none}, containers: [{name: c, image: x}, {name: d, image: z}]}}}}

cases:
- case: the states of a pod
  steps:
  - POST: pods
    from: pod
  - PATCH: pods/a/status
    type: merge
    headers: &table {Accept: "application/json;as=Table;v=v1;g=meta.k8s.io"}
    body: {status: {initContainerStatuses: [{name: i, state: {running: {}}}]}}
    expect: {code: 200, rows.0.cells.1: 0/3, rows.0.cells.2: 'Init:0/2', rows.0.cells.3: '0', rows.0.cells.8: 0/1}
  - PATCH: pods/a/status
    type: merge
    headers: *table
    body: {status: {initContainerStatuses: [{name: i, restartCount: 2, state: {waiting: {reason: CrashLoopBackOff}}}]}}
    expect: {code: 200, rows.0.cells.1: 0/3, rows.0.cells.2: 'Init:CrashLoopBackOff', rows.0.cells.3: '2',
      rows.0.cells.8: 0/1}
  - PATCH: pods/a/status
    type: merge
    headers: *table
    body: {status: {initContainerStatuses: [{name: i, restartCount: 2, state: {terminated: {exitCode: 3}}}]}}
    expect: {code: 200, rows.0.cells.1: 0/3, rows.0.cells.2: 'Init:ExitCode:3', rows.0.cells.3: '2', rows.0.cells.8: 0/1}
  - PATCH: pods/a/status
    type: merge
    headers: *table
    body: {status: {initContainerStatuses: [{name: i, restartCount: 2, state: {terminated: {exitCode: 0}}},
      {name: s, restartCount: 1, started: true, ready: true, state: {running: {}}}]}}
    expect: {code: 200, rows.0.cells.1: 1/3, rows.0.cells.2: Pending, rows.0.cells.3: '1', rows.0.cells.8: 0/1}
  - PATCH: pods/a/status
    type: merge
    headers: *table
    body: {status: {containerStatuses: [{name: c, ready: true, state: {running: {}}},
      {name: d, restartCount: 4, state: {waiting: {reason: ErrImagePull}}}]}}
    expect: {code: 200, rows.0.cells.1: 2/3, rows.0.cells.2: ErrImagePull, rows.0.cells.3: '5', rows.0.cells.8: 0/1}
  - PATCH: pods/a/status
    type: merge
    headers: *table
    body: {status: {conditions: [{type: Gate, status: "True"}], containerStatuses: [{name: c, ready: true, state: {running: {}}},
      {name: d, state: {terminated: {exitCode: 0, reason: Completed}}}]}}
    expect: {code: 200, rows.0.cells.1: 2/3, rows.0.cells.2: NotReady, rows.0.cells.3: '1', rows.0.cells.8: 1/1}
  - PATCH: pods/a/status
    type: merge
    headers: *table
    body: {status: {containerStatuses: [{name: c, state: {terminated: {exitCode: 137, signal: 9}}},
      {name: d, state: {terminated: {exitCode: 0, reason: Completed}}}]}}
    expect: {code: 200, rows.0.cells.1: 1/3, rows.0.cells.2: 'Signal:9', rows.0.cells.3: '1', rows.0.cells.8: 1/1}

- case: the columns of kinds
  steps:
  - POST: deployments?dryRun=All
    headers: *table
    from: workload
    expect: {code: 201, columnDefinitions.*.name: [Name, Ready, Up-to-date, Available, Age, Containers,
      Images, Selector], columnDefinitions.*.priority: [0, 0, 0, 0, 0, 1, 1, 1], rows.0.cells.1: 0/1,
      rows.0.cells.2: 0, rows.0.cells.3: 0, rows.0.cells.5: 'c,d', rows.0.cells.6: 'x,z', rows.0.cells.7: app=a}
  - POST: daemonsets?dryRun=All
    headers: *table
    from: workload
    expect: {code: 201, columnDefinitions.*.name: [Name, Desired, Current, Ready, Up-to-date, Available,
      Node Selector, Age, Containers, Images, Selector], columnDefinitions.*.priority: [0, 0,
      0, 0, 0, 0, 0, 0, 1, 1, 1], rows.0.cells.1: 0, rows.0.cells.6: pool=none, rows.0.cells.10: app=a}
  - POST: /apis/apps/v1/namespaces/$ns/replicasets?dryRun=All
    headers: *table
    from: workload
    expect: {code: 201, columnDefinitions.*.name: [Name, Desired, Current, Ready, Age, Containers, Images,
      Selector], columnDefinitions.*.priority: [0, 0, 0, 0, 0, 1, 1, 1], rows.0.cells.1: 1, rows.0.cells.2: 0,
      rows.0.cells.3: 0}
  - POST: /apis/apps/v1/namespaces/$ns/statefulsets?dryRun=All
    headers: *table
    from: workload
    set: {spec.replicas: 1}
    expect: {code: 201, columnDefinitions.*.name: [Name, Ready, Age, Containers, Images], columnDefinitions.*.priority: [
      0, 0, 0, 1, 1], rows.0.cells.1: 0/1}
  - POST: /apis/apps/v1/namespaces/$ns/controllerrevisions
    headers: *table
    body: {metadata: {name: a}, revision: 3, data: {}}
    expect: {code: 201, columnDefinitions.*.name: [Name, Controller, Revision, Age], columnDefinitions.*.priority: [
      0, 0, 0, 0], rows.0.cells.1: <none>, rows.0.cells.2: 3}
  - POST: jobs?dryRun=All
    headers: *table
    body: {metadata: {name: a}, spec: {parallelism: 2, template: {spec: {restartPolicy: Never, containers: [{name: c, image: x}]}}}}
    expect: {code: 201, columnDefinitions.*.name: [Name, Status, Completions, Duration, Age, Containers,
      Images, Selector], columnDefinitions.*.priority: [0, 0, 0, 0, 0, 1, 1, 1], rows.0.cells.1: Running,
      rows.0.cells.2: 0/1 of 2, rows.0.cells.3: ''}
  - POST: /apis/batch/v1/namespaces/$ns/cronjobs?dryRun=All
    headers: *table
    body: {metadata: {name: a}, spec: {schedule: "@daily", jobTemplate: {spec: {template: {spec: {restartPolicy: Never,
      containers: [{name: c, image: x}]}}}}}}
    expect: {code: 201, columnDefinitions.*.name: [Name, Schedule, Timezone, Suspend, Active, Last Schedule,
      Age, Containers, Images, Selector], columnDefinitions.*.priority: [0, 0, 0, 0, 0, 0, 0,
      1, 1, 1], rows.0.cells.1: '@daily', rows.0.cells.2: <none>, rows.0.cells.3: 'False', rows.0.cells.4: 0,
      rows.0.cells.5: <none>, rows.0.cells.7: c, rows.0.cells.9: <none>}
  - POST: nodes?dryRun=All
    headers: *table
    body: {metadata: {name: $ns, labels: {node-role.kubernetes.io/worker: ""}}, spec: {unschedulable: true},
      status: {addresses: [{type: InternalIP, address: 10.0.0.1}]}}
    expect: {code: 201, columnDefinitions.*.name: [Name, Status, Roles, Age, Version, Internal-IP, External-IP,
      OS-Image, Kernel-Version, Container-Runtime], columnDefinitions.*.priority: [0, 0, 0, 0,
      0, 1, 1, 1, 1, 1], rows.0.cells.1: 'Unknown,SchedulingDisabled', rows.0.cells.2: worker,
      rows.0.cells.5: 10.0.0.1, rows.0.cells.6: <none>, rows.0.cells.7: <unknown>}
  - POST: services
    headers: *table
    body: {metadata: {name: a}, spec: {clusterIP: None, selector: {a: b}, ports: [{port: 80}]}}
    expect: {code: 201, columnDefinitions.*.name: [Name, Type, Cluster-IP, External-IP, Port(s), Age, Selector],
      columnDefinitions.*.priority: [0, 0, 0, 0, 0, 0, 1], rows.0.cells.1: ClusterIP, rows.0.cells.2: None,
      rows.0.cells.3: <none>, rows.0.cells.4: 80/TCP, rows.0.cells.6: a=b}
  - POST: /api/v1/namespaces/$ns/endpoints
    headers: *table
    body: {metadata: {name: e}, subsets: [{addresses: [{ip: 10.0.0.1}, {ip: 10.0.0.2}], ports: [{port: 80, name: a}, {port: 81, name: b}]}]}
    expect: {code: 201, columnDefinitions.*.name: [Name, Endpoints, Age], columnDefinitions.*.priority: [
      0, 0, 0], rows.0.cells.1: '10.0.0.1:80,10.0.0.2:80,10.0.0.1:81 + 1 more...'}
  - POST: events
    headers: *table
    body: {metadata: {name: a}, involvedObject: {kind: Pod, namespace: $ns, name: p}, reason: Seen, message: " hello ",
      source: {component: kubelet, host: n1}}
    expect: {code: 201, columnDefinitions.*.name: [Last Seen, Type, Reason, Object, Subobject, Source, Message,
      First Seen, Count, Name], columnDefinitions.*.priority: [0, 0, 0, 0, 1, 1, 0, 1, 1, 1],
      rows.0.cells.0: <unknown>, rows.0.cells.2: Seen, rows.0.cells.3: pod/p, rows.0.cells.5: 'kubelet,
      n1', rows.0.cells.6: hello, rows.0.cells.8: 1, rows.0.cells.9: a}
  - POST: configmaps
    headers: *table
    body: {metadata: {name: a}, data: {k: v}, binaryData: {b: AA==}}
    expect: {code: 201, columnDefinitions.*.name: [Name, Data, Age], columnDefinitions.*.priority: [0, 0,
      0], rows.0.cells.1: 2}
  - POST: secrets
    headers: *table
    body: {metadata: {name: a}}
    expect: {code: 201, columnDefinitions.*.name: [Name, Type, Data, Age], columnDefinitions.*.priority: [
      0, 0, 0, 0], rows.0.cells.1: Opaque, rows.0.cells.2: 0}
  - POST: serviceaccounts
    headers: *table
    body: {metadata: {name: a}}
    expect: {code: 201, columnDefinitions.*.name: [Name, Secrets, Age], columnDefinitions.*.priority: [
      0, 0, 0], rows.0.cells.1: 0}
  - POST: namespaces?dryRun=All
    headers: *table
    body: {metadata: {name: $ns-b}}
    expect: {code: 201, columnDefinitions.*.name: [Name, Status, Age], columnDefinitions.*.priority: [0,
      0, 0], rows.0.cells.1: Active}
  - POST: /api/v1/namespaces/$ns/persistentvolumeclaims?dryRun=All
    headers: *table
    body: {metadata: {name: a}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
    expect: {code: 201, columnDefinitions.*.name: [Name, Status, Volume, Capacity, Access Modes, StorageClass,
      VolumeAttributesClass, Age, VolumeMode], columnDefinitions.*.priority: [0, 0, 0, 0, 0, 0,
      0, 0, 1], rows.0.cells.1: Pending, rows.0.cells.2: '', rows.0.cells.3: '', rows.0.cells.4: '',
      rows.0.cells.5: '', rows.0.cells.6: <unset>}
  - POST: /api/v1/persistentvolumes?dryRun=All
    headers: *table
    body: {metadata: {name: a}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, hostPath: {path: /x}}}
    expect: {code: 201, columnDefinitions.*.name: [Name, Capacity, Access Modes, Reclaim Policy, Status,
      Claim, StorageClass, VolumeAttributesClass, Reason, Age, VolumeMode], columnDefinitions.*.priority: [
      0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1], rows.0.cells.1: 1Gi, rows.0.cells.2: RWO, rows.0.cells.4: Pending,
      rows.0.cells.5: ''}
  - POST: leases
    headers: *table
    body: {metadata: {name: a}, spec: {holderIdentity: me}}
    expect: {code: 201, columnDefinitions.*.name: [Name, Holder, Age], columnDefinitions.*.priority: [0,
      0, 0], rows.0.cells.1: me}
  - POST: roles
    headers: *table
    body: {metadata: {name: a}}
    expect: {code: 201, columnDefinitions.*.name: [Name, Created At], columnDefinitions.*.priority: [0,
      0], rows.0.cells.0: a}
  - POST: rolebindings
    headers: *table
    body: {metadata: {name: a}, roleRef: {kind: Role, name: a}, subjects: [{kind: User, name: u}, {kind: ServiceAccount, name: s, namespace: x}]}
    expect: {code: 201, columnDefinitions.*.name: [Name, Role, Age, Users, Groups, ServiceAccounts], columnDefinitions.*.priority: [
      0, 0, 0, 1, 1, 1], rows.0.cells.1: Role/a, rows.0.cells.3: u, rows.0.cells.4: '', rows.0.cells.5: x/s}
  - POST: deviceclasses?dryRun=All
    headers: *table
    body: {metadata: {name: a}, spec: {}}
    expect: {code: 201, columnDefinitions.*.name: [Name, Age], columnDefinitions.*.priority: [0, 0], rows.0.cells.0: a}
  - POST: resourceslices?dryRun=All
    headers: *table
    body: {metadata: {name: a}, spec: {driver: d.example.com, nodeName: n1, pool: {name: p, resourceSliceCount: 1}}}
    expect: {code: 201, columnDefinitions.*.name: [Name, Node, Driver, Pool, Age], columnDefinitions.*.priority: [
      0, 0, 0, 0, 0], rows.0.cells.1: n1, rows.0.cells.2: d.example.com, rows.0.cells.3: p}
  - POST: /apis/storage.k8s.io/v1/storageclasses?dryRun=All
    headers: *table
    body: {metadata: {name: a, annotations: {storageclass.kubernetes.io/is-default-class: "true"}}, provisioner: example.com/p}
    expect: {code: 201, columnDefinitions.*.name: [Name, Provisioner, ReclaimPolicy, VolumeBindingMode,
      AllowVolumeExpansion, Age], columnDefinitions.*.priority: [0, 0, 0, 0, 0, 0], rows.0.cells.0: a
      (default), rows.0.cells.1: example.com/p, rows.0.cells.2: Delete, rows.0.cells.3: Immediate,
      rows.0.cells.4: false}
  - POST: /apis/storage.k8s.io/v1/csidrivers?dryRun=All
    headers: *table
    body: {metadata: {name: a}, spec: {}}
    expect: {code: 201, columnDefinitions.*.name: [Name, AttachRequired, PodInfoOnMount, StorageCapacity,
      TokenRequests, RequiresRepublish, Modes, Age], columnDefinitions.*.priority: [0, 0, 0, 0,
      0, 0, 0, 0], rows.0.cells.1: true, rows.0.cells.2: false, rows.0.cells.3: false, rows.0.cells.4: <unset>,
      rows.0.cells.5: false, rows.0.cells.6: Persistent}
  - POST: /apis/scheduling.k8s.io/v1/priorityclasses?dryRun=All
    headers: *table
    body: {metadata: {name: a}, value: 5}
    expect: {code: 201, columnDefinitions.*.name: [Name, Value, Global-Default, Age, PreemptionPolicy],
      columnDefinitions.*.priority: [0, 0, 0, 0, 0], rows.0.cells.1: 5, rows.0.cells.2: false, rows.0.cells.4: PreemptLowerPriority}
  - POST: /apis/policy/v1/namespaces/$ns/poddisruptionbudgets
    headers: *table
    body: {metadata: {name: a}, spec: {minAvailable: 1}}
    expect: {code: 201, columnDefinitions.*.name: [Name, Min Available, Max Unavailable, Allowed Disruptions,
      Age], columnDefinitions.*.priority: [0, 0, 0, 0, 0], rows.0.cells.1: '1', rows.0.cells.2: N/A,
      rows.0.cells.3: 0}
  - POST: /apis/networking.k8s.io/v1/namespaces/$ns/networkpolicies
    headers: *table
    body: {metadata: {name: a}, spec: {podSelector: {}}}
    expect: {code: 201, columnDefinitions.*.name: [Name, Pod-Selector, Age], columnDefinitions.*.priority: [
      0, 0, 0], rows.0.cells.1: <none>}
  - POST: /apis/networking.k8s.io/v1/namespaces/$ns/ingresses
    headers: *table
    body: {metadata: {name: a}, spec: {rules: [{host: a.example.com}]}}
    expect: {code: 201, columnDefinitions.*.name: [Name, Class, Hosts, Address, Ports, Age], columnDefinitions.*.priority: [
      0, 0, 0, 0, 0, 0], rows.0.cells.1: <none>, rows.0.cells.2: a.example.com, rows.0.cells.3: '',
      rows.0.cells.4: '80'}
  - POST: /apis/discovery.k8s.io/v1/namespaces/$ns/endpointslices
    headers: *table
    body: {metadata: {name: s}, addressType: IPv4, endpoints: [{addresses: [10.0.0.1]}]}
    expect: {code: 201, columnDefinitions.*.name: [Name, AddressType, Ports, Endpoints, Age], columnDefinitions.*.priority: [
      0, 0, 0, 0, 0], rows.0.cells.1: IPv4, rows.0.cells.2: <unset>, rows.0.cells.3: 10.0.0.1}
  - POST: validatingadmissionpolicies?dryRun=All
    headers: *table
    body: {metadata: {name: a}, spec: {validations: [{expression: "true"}], matchConstraints: {resourceRules: [{apiGroups: [x],
      apiVersions: [v1], resources: [xs], operations: [CREATE]}]}}}
    expect: {code: 201, columnDefinitions.*.name: [Name, Validations, ParamKind, Age], columnDefinitions.*.priority: [
      0, 0, 0, 0], rows.0.cells.1: 1, rows.0.cells.2: <unset>}
  - POST: validatingadmissionpolicybindings?dryRun=All
    headers: *table
    body: {metadata: {name: a}, spec: {policyName: a, validationActions: [Deny]}}
    expect: {code: 201, columnDefinitions.*.name: [Name, PolicyName, ParamRef, Age], columnDefinitions.*.priority: [
      0, 0, 0, 0], rows.0.cells.1: a, rows.0.cells.2: <unset>}
  - POST: /apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations?dryRun=All
    headers: *table
    body: {metadata: {name: a}}
    expect: {code: 201, columnDefinitions.*.name: [Name, Webhooks, Age], columnDefinitions.*.priority: [
      0, 0, 0], rows.0.cells.1: 0}

- case: printer columns
  steps:
  - POST: customresourcedefinitions
    body: {metadata: {name: widgets.$ns.example.com}, spec: {group: $ns.example.com, scope: Namespaced,
      names: {plural: widgets, kind: Widget, listKind: Widgets, categories: [toys]}, versions: [{name: v1, served: true, storage: true,
      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}, additionalPrinterColumns: [
      {name: A, type: string, jsonPath: '.status.conditions[?(@.type=="Ready")].status'},
      {name: B, type: integer, jsonPath: '.spec.sizes[-1]', priority: 1},
      {name: C, type: string, jsonPath: .spec.sizes},
      {name: D, type: boolean, jsonPath: .spec.word},
      {name: E, type: string, jsonPath: .metadata.labels.example\.com/x},
      {name: F, type: date, jsonPath: .spec.word},
      {name: G, type: string, jsonPath: '.status.conditions[*].type'},
      {name: H, type: string, jsonPath: '.status.conditions[?(@.age>3)].type'},
      {name: I, type: number, jsonPath: ".spec['sizes'][1:]"},
      {name: J, type: integer, jsonPath: .spec.ratio},
      {name: K, type: string, jsonPath: .spec.absent}]}]}}
    expect: {code: 201}
  - POST: widgets
    headers: *table
    body: {apiVersion: $ns.example.com/v1, kind: Widget, metadata: {name: a, labels: {example.com/x: z}},
      spec: {sizes: [1, 2, 3], word: hi, ratio: 2.5},
      status: {conditions: [{type: Old, status: "False", age: 2}, {type: Ready, status: "True", age: 5}]}}
    until: {code: 201}
    expect: {code: 201, rows.0.cells: [a, 'True', 3, '[1,2,3]', null, z, <invalid>, Old, Ready, 2, 2, null],
      columnDefinitions.*.priority: [0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0]}
  - GET: widgets
    expect: {code: 200, kind: Widgets, items.0.kind: Widget, metadata.continue: ''}
  - GET: /apis/$ns.example.com/v1
    expect: {code: 200, resources.0.categories: [toys], resources.0.verbs: [delete, deletecollection, get,
      list, patch, create, update, watch]}
  - GET: /openapi/v3/apis/$ns.example.com/v1
    until: {code: 200}
    expect: {code: 200, components.schemas.com\.example\.$ns\.v1\.Widget.x-kubernetes-group-version-kind: [
      {group: $ns.example.com, kind: Widget, version: v1}]}
