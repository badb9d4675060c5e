apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: dracpu
  namespace: kube-system
  labels: {app: dracpu}
spec:
  selector:
    matchLabels: {app: dracpu}
  template:
    metadata:
      labels: {app: dracpu}
    spec:
      serviceAccountName: dracpu
      priorityClassName: system-node-critical
      hostNetwork: true
      tolerations:
        - {operator: Exists, effect: NoSchedule}
      containers:
        - name: dracpu
          image: fauxlet/cpu-driver:0.1
          env:
            - name: NODE_NAME
              valueFrom: {fieldRef: {fieldPath: spec.nodeName}}
          ports:
            - {name: http, containerPort: 8080}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 1
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 30
          resources:
            requests: {cpu: 100m, memory: 50Mi}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: plugins, mountPath: /var/lib/kubelet/plugins}
            - {name: plugins-registry, mountPath: /var/lib/kubelet/plugins_registry}
            - {name: nri, mountPath: /var/run/nri}
            - {name: cdi, mountPath: /var/run/cdi}
            - {name: config, mountPath: /etc/dracpu, readOnly: true}
      volumes:
        - {name: plugins, hostPath: {path: /var/lib/kubelet/plugins, type: Directory}}
        - {name: plugins-registry, hostPath: {path: /var/lib/kubelet/plugins_registry, type: Directory}}
        - {name: nri, hostPath: {path: /var/run/nri, type: Directory}}
        - {name: cdi, hostPath: {path: /var/run/cdi, type: DirectoryOrCreate}}
        # For --config=/etc/dracpu/config.yaml.
        - {name: config, configMap: {name: dracpu-config, optional: true}}
