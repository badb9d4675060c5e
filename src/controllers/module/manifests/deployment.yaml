apiVersion: apps/v1
kind: Deployment
metadata:
  name: kmm-operator
  namespace: kmm-operator-system
  labels: {app: kmm-operator}
spec:
  # Without --leader-elect, two must never run together.
  replicas: 1
  strategy: {type: Recreate}
  selector:
    matchLabels: {app: kmm-operator}
  template:
    metadata:
      labels: {app: kmm-operator}
    spec:
      serviceAccountName: kmm-operator
      # Away from the nodes that it drains and waits for.
      affinity:
        nodeAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              preference:
                matchExpressions: [{key: node-role.kubernetes.io/control-plane, operator: Exists}]
      tolerations:
        - {key: node-role.kubernetes.io/control-plane, operator: Exists, effect: NoSchedule}
      containers:
        - name: manager
          image: fauxlet/module-operator:0.1
          env:
            - {name: POD_NAMESPACE, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}
            - {name: RELATED_IMAGE_WORKER, value: "fauxlet/module-worker:0.1"}
          ports:
            - {name: metrics, containerPort: 8080}
            - {name: webhook, containerPort: 9443}
          startupProbe:
            httpGet: {path: /healthz, port: metrics}
            periodSeconds: 1
            failureThreshold: 60
          resources:
            requests: {cpu: 10m, memory: 64Mi}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            readOnlyRootFilesystem: true
            runAsNonRoot: true
            runAsUser: 65532
            seccompProfile: {type: RuntimeDefault}
