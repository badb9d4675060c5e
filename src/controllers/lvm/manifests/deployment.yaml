apiVersion: apps/v1
kind: Deployment
metadata:
  name: lvm-operator
  namespace: lvm-operator-system
  labels: {app: lvm-operator}
spec:
  replicas: 1
  # Without --leader-elect, two versions of the operator would undo each other's work.
  strategy: {type: Recreate}
  selector:
    matchLabels: {app: lvm-operator}
  template:
    metadata:
      labels: {app: lvm-operator}
    spec:
      serviceAccountName: lvm-operator
      containers:
        - name: manager
          image: fauxlet/lvm-operator:0.1
          command: [/manager]
          env:
            - {name: POD_NAMESPACE, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}
            - {name: POD_NAME, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
          resources:
            requests: {cpu: 100m, memory: 50Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
