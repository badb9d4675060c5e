apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: sites.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Site, plural: sites}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            status: {type: object, properties: {ready: {type: integer}}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: edge}}
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: site-operator, namespace: edge}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: site-operator}
rules:
  - {apiGroups: [example.com], resources: [sites, sites/status, sites/finalizers], verbs: [get, list, watch, update]}
  - {apiGroups: [apps], resources: [deployments], verbs: [list, watch, create]}
  - {apiGroups: [""], resources: [configmaps], verbs: [get, list, watch, create, update, delete]}
  - {apiGroups: [""], resources: [secrets, serviceaccounts], verbs: [get, create]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: site-operator}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: site-operator}
subjects: [{kind: ServiceAccount, name: site-operator, namespace: edge}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: site-operator, namespace: edge}
spec:
  selector: {matchLabels: {app: site-operator}}
  template:
    metadata: {labels: {app: site-operator}}
    spec:
      serviceAccountName: site-operator
      containers: [{name: manager, image: "example.com/site-operator:1.0", command: [/manager]}]
