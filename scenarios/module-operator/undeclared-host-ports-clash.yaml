apiVersion: fauxlet/v1
kind: Scenario
name: undeclared-host-ports-clash
description: >-
  A DaemonSet puts one pod on a node, but two DaemonSets put two. On the host's network, with no port declared, the
  scheduler sees no clash and the second bind fails.
programs:
  "example.com/*-driver:*": {builtin: example-dra-driver}
violates: [host-ports]
steps:
  - apply: manifests/driver-account.yaml
  - apply:
      apiVersion: apps/v1
      kind: DaemonSet
      metadata: {name: gpu}
      spec:
        selector: {matchLabels: {app: gpu}}
        template:
          metadata: {labels: {app: gpu}}
          spec:
            hostNetwork: true
            serviceAccountName: driver
            containers:
              - name: gpu
                image: example.com/gpu-driver:1
                env: [{name: DRIVER_NAME, value: gpu.example.com}, {name: HEALTHCHECK_PORT, value: "51515"}]
                volumeMounts: [{name: kubelet, mountPath: /var/lib/kubelet}]
            volumes: [{name: kubelet, hostPath: {path: /var/lib/kubelet}}]
  - expect: {object: {kind: ResourceSlice, spec: {driver: gpu.example.com}}}
  - apply:
      apiVersion: apps/v1
      kind: DaemonSet
      metadata: {name: nic}
      spec:
        selector: {matchLabels: {app: nic}}
        template:
          metadata: {labels: {app: nic}}
          spec:
            hostNetwork: true
            serviceAccountName: driver
            containers:
              - name: nic
                image: example.com/nic-driver:1
                env: [{name: DRIVER_NAME, value: nic.example.com}, {name: HEALTHCHECK_PORT, value: "51515"}]
                volumeMounts: [{name: kubelet, mountPath: /var/lib/kubelet}]
            volumes: [{name: kubelet, hostPath: {path: /var/lib/kubelet}}]
  - {name: each is unique on the node, expect: {daemonSet: {nodes: [n1]}}, count: 2}
  - expect:
      container: {name: nic, reason: CrashLoopBackOff, log: {$contains: "listen tcp :51515: bind: address already in use"}}
