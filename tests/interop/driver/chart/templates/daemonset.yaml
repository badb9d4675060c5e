apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: {{ .Release.Name }}
  namespace: {{ .Release.Namespace }}
spec:
  selector:
    matchLabels: {app: {{ .Release.Name }}}
  updateStrategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  template:
    metadata:
      labels: {app: {{ .Release.Name }}}
    spec:
      serviceAccountName: {{ .Release.Name }}
      priorityClassName: system-node-critical
      containers:
        - name: plugin
          image: {{ .Values.image }}
          env:
            - name: WIDGETS
              value: {{ .Values.widgets | quote }}
            - name: NODE_NAME
              valueFrom: {fieldRef: {fieldPath: spec.nodeName}}
            - name: POD_UID
              valueFrom: {fieldRef: {fieldPath: metadata.uid}}
          volumeMounts:
            - {name: plugins, mountPath: /var/lib/kubelet/plugins}
            - {name: registry, mountPath: /var/lib/kubelet/plugins_registry}
            - {name: cdi, mountPath: /var/run/cdi}
            {{- if .Values.nri }}
            - {name: nri, mountPath: /var/run/nri}
            {{- end }}
      volumes:
        {{- if .Values.nri }}
        - {name: nri, hostPath: {path: /var/run/nri}}
        {{- end }}
        - {name: plugins, hostPath: {path: /var/lib/kubelet/plugins, type: Directory}}
        - {name: registry, hostPath: {path: /var/lib/kubelet/plugins_registry, type: Directory}}
        - {name: cdi, hostPath: {path: /var/run/cdi, type: DirectoryOrCreate}}
