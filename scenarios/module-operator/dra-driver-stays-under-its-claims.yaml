apiVersion: fauxlet/v1
kind: Scenario
description: A DRA driver leaves a cordoned node, or goes with its Module, only once no pod there holds its claims.
programs: {"example.com/acme-dra:*": {builtin: example-dra-driver}}
always:
  - {container: {name: worker, log: {$contains: is in use}}, count: 0}
steps:
  - install: module-operator
  - apply:
      - {apiVersion: v1, kind: ServiceAccount, metadata: {name: driver}}
      - {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: driver}, roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}, subjects: [{kind: ServiceAccount, name: driver, namespace: default}]}
  - apply:
      apiVersion: kmm.sigs.x-k8s.io/v1beta1
      kind: Module
      metadata: {name: acme}
      spec:
        selector: {}
        moduleLoader:
          container:
            modprobe: {moduleName: acme}
            kernelMappings: [{regexp: '^6', containerImage: "example.com/acme:1"}]
        dra:
          driverName: gpu.example.com
          serviceAccountName: driver
          container: {image: "example.com/acme-dra:1"}
          deviceClasses: [{name: gpu.example.com}]
  - expect: {daemonSet: {nodes: [n1], ready: 1}}
  - apply: &trainer
      - {apiVersion: resource.k8s.io/v1, kind: ResourceClaim, metadata: {name: gpu}, spec: {devices: {requests: [{name: one, exactly: {deviceClassName: gpu.example.com}}]}}}
      - {apiVersion: v1, kind: Pod, metadata: {name: trainer}, spec: {resourceClaims: [{name: gpu, resourceClaimName: gpu}], containers: [{name: main, image: app, resources: {claims: [{name: gpu}]}}]}}
  - expect: {container: {pod: trainer, state: running}}
  - patch: {kind: Node, metadata: {name: n1}, spec: {unschedulable: true}}
  - {expect: {daemonSet: {nodes: [n1], ready: 1}}, for: 1m}
  - delete: pod/trainer
  - {expect: {object: {kind: Pod, metadata: {name: trainer}}}, count: 0}
  - expect: {daemonSet: {nodes: []}}
  - expect: {file: {path: /proc/modules, text: {$not: {$contains: acme}}}}

  - patch: {kind: Node, metadata: {name: n1}, spec: {unschedulable: false}}
  - expect: {daemonSet: {nodes: [n1], ready: 1}}
  - apply: *trainer
  - expect: {container: {pod: trainer, state: running}}
  - delete: module/acme
  - {expect: {daemonSet: {nodes: [n1], ready: 1}}, for: 1m}
  - delete: pod/trainer
  - {expect: {object: {kind: Pod, metadata: {name: trainer}}}, count: 0}
  - {expect: {object: {kind: Module}}, count: 0}
