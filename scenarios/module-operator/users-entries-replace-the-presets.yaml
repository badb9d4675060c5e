apiVersion: fauxlet/v1
kind: Scenario
name: users-entries-replace-the-presets
description: >-
  A user's variable, volume or mount replaces the preset of its name or path, and the probe follows the port.
cluster:
  nodes: [{name: n1, labels: {acme: present}}]
programs:
  "example.com/*-driver:*": {builtin: example-dra-driver}
steps:
  - install: module-operator
  - apply: manifests/driver-account.yaml
  - apply:
      apiVersion: kmm.sigs.x-k8s.io/v1beta1
      kind: Module
      metadata: {name: gpu}
      spec:
        selector: {acme: present}
        dra:
          driverName: gpu.example.com
          serviceAccountName: driver
          deviceClasses: [{name: gpu.example.com}]
          container:
            image: example.com/gpu-driver:1
            env:
              - {name: CDI_ROOT, value: /host/cdi}
              - {name: HEALTHCHECK_PORT, value: "6000"}
            volumeMounts:
              - {name: cdi, mountPath: /host/cdi}
              - {name: scratch, mountPath: /var/run/cdi}
              - {name: kubelet-plugins, mountPath: /var/lib/kubelet/plugins, mountPropagation: Bidirectional}
          volumes:
            - {name: cdi, hostPath: {path: /run/cdi, type: DirectoryOrCreate}}
            - {name: scratch, emptyDir: {}}
  - expect:
      object:
        kind: DaemonSet
        spec:
          template:
            spec:
              volumes:
                - {name: kubelet-plugins}
                - {name: kubelet-plugins-registry}
                - {name: cdi, hostPath: {path: /run/cdi}}
                - {name: scratch}
              containers:
                - env:
                    $ordered:
                      - {name: NODE_NAME}
                      - {name: POD_UID}
                      - {name: KUBELET_REGISTRAR_DIRECTORY_PATH}
                      - {name: KUBELET_PLUGINS_DIRECTORY_PATH}
                      - {name: CDI_ROOT, value: /host/cdi}
                      - {name: HEALTHCHECK_PORT, value: "6000"}
                  volumeMounts:
                    - {name: kubelet-plugins-registry}
                    - {name: cdi, mountPath: /host/cdi}
                    - {name: scratch, mountPath: /var/run/cdi}
                    - {name: kubelet-plugins, mountPropagation: Bidirectional}
                  ports: [{containerPort: 6000}]
                  livenessProbe: {grpc: {port: 6000}}
  - {expect: {container: {name: dra, ready: true, restarts: 0}}, for: 2m}
  - apply: manifests/trainer.yaml
  - expect: {container: {pod: trainer, state: running, env: {EXAMPLE_DEVICE_0: dev-0}}}
  - name: a driver that serves no health gets no probe
    patch:
      kind: Module
      metadata: {name: gpu}
      spec: {dra: {container: {env: [{name: CDI_ROOT, value: /host/cdi}, {name: HEALTHCHECK_PORT, value: "-1"}]}}}
  - {expect: {container: {name: dra, ready: true, restarts: 0, env: {HEALTHCHECK_PORT: "-1"}}}, for: 2m}
