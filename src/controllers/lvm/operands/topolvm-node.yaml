# The operator adds the namespace, the images, the placement and the init container's script.
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: topolvm-node
  labels: {app: topolvm-node}
spec:
  selector:
    matchLabels: {app: topolvm-node}
  updateStrategy: {type: RollingUpdate}
  template:
    metadata:
      labels: {app: topolvm-node}
    spec:
      serviceAccountName: topolvm-node
      hostPID: true
      volumes:
        - {name: registration-dir, hostPath: {path: /var/lib/kubelet/plugins_registry/, type: Directory}}
        - name: node-plugin-dir
          hostPath: {path: /var/lib/kubelet/plugins/topolvm.cybozu.com/node, type: DirectoryOrCreate}
        - {name: csi-plugin-dir, hostPath: {path: /var/lib/kubelet/plugins/kubernetes.io/csi, type: DirectoryOrCreate}}
        - {name: pod-volumes-dir, hostPath: {path: /var/lib/kubelet/pods/, type: DirectoryOrCreate}}
        # Only vg-manager creates it.
        - {name: lvmd-config-dir, hostPath: {path: /etc/topolvm, type: Directory}}
        - {name: lvmd-socket-dir, emptyDir: {medium: Memory}}
      initContainers:
        - name: file-checker
          command: [/usr/bin/bash, -c]
          volumeMounts:
            - {name: lvmd-config-dir, mountPath: /etc/topolvm}
      containers:
        - name: lvmd
          command: [/lvmd, --config=/etc/topolvm/lvmd.yaml, --container=true]
          securityContext: &root {privileged: true, runAsUser: 0}
          resources: &resources
            requests: {cpu: 250m, memory: 250Mi}
            limits: {cpu: 250m, memory: 250Mi}
          volumeMounts:
            - {name: lvmd-socket-dir, mountPath: /run/lvmd}
            - {name: lvmd-config-dir, mountPath: /etc/topolvm}
        - name: topolvm-node
          command: [/topolvm-node, --lvmd-socket=/run/lvmd/lvmd.sock]
          securityContext: *root
          resources: *resources
          env:
            - {name: NODE_NAME, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}
          ports:
            - {name: healthz, containerPort: 9808, protocol: TCP}
          livenessProbe:
            httpGet: {path: /healthz, port: healthz}
            initialDelaySeconds: 10
            timeoutSeconds: 3
            periodSeconds: 60
            failureThreshold: 3
          volumeMounts:
            - {name: node-plugin-dir, mountPath: /run/topolvm}
            - {name: lvmd-socket-dir, mountPath: /run/lvmd}
            - {name: pod-volumes-dir, mountPath: /var/lib/kubelet/pods, mountPropagation: Bidirectional}
            - name: csi-plugin-dir
              mountPath: /var/lib/kubelet/plugins/kubernetes.io/csi
              mountPropagation: Bidirectional
        # The sidecars have no command, since builds of their images differ in where the binary is.
        - name: csi-registrar
          args:
            - --csi-address=/run/topolvm/csi-topolvm.sock
            - --kubelet-registration-path=/var/lib/kubelet/plugins/topolvm.cybozu.com/node/csi-topolvm.sock
          lifecycle:
            preStop:
              exec:
                command:
                  - /bin/sh
                  - -c
                  - rm -rf /registration/topolvm.cybozu.com /registration/topolvm.cybozu.com-reg.sock
          volumeMounts:
            - {name: node-plugin-dir, mountPath: /run/topolvm}
            - {name: registration-dir, mountPath: /registration}
        - name: liveness-probe
          args: [--csi-address=/run/topolvm/csi-topolvm.sock]
          volumeMounts:
            - {name: node-plugin-dir, mountPath: /run/topolvm}
