apiVersion: fauxlet/v1
kind: Scenario
name: device-plugin-needs-no-loader
description: Without a loader the DaemonSet takes the Module's selector, and nothing is pulled, configured or loaded.
cluster:
  nodes:
    - {name: n1, labels: {acme: present}}
    - {name: n2}
always:
  - {object: {kind: Pod, metadata: {labels: {app.kubernetes.io/name: kmm}}}, count: 0}
steps:
  - install: module-operator
  - apply:
      apiVersion: kmm.sigs.x-k8s.io/v1beta1
      kind: Module
      metadata: {name: acme}
      spec:
        selector: {acme: present}
        imageRepoSecret: {name: registry}
        devicePlugin:
          initContainer: {image: example.com/acme-setup:1}
          container: {image: example.com/acme-plugin:1}
  - expect: {daemonSet: {labels: {kmm.node.kubernetes.io/role: device-plugin}, nodes: [n1], ready: 1}}
  - expect:
      object:
        kind: DaemonSet
        spec:
          template:
            spec:
              nodeSelector: {acme: present, kmm.node.kubernetes.io/default.acme.ready: null}
              priorityClassName: system-node-critical
              imagePullSecrets: [{name: registry}]
              initContainers: [{name: device-plugin-init, volumeMounts: [], securityContext: {privileged: true}}]
              containers: [{name: device-plugin, volumeMounts: [{mountPath: /var/lib/kubelet/device-plugins}]}]
  - expect:
      object: {kind: Node, metadata: {name: n1, labels: {kmm.node.kubernetes.io/default.acme.device-plugin-ready: ""}}}
  - expect: {object: {kind: Module, status: {moduleLoader: null, devicePlugin: {desiredNumber: 1, availableNumber: 1}}}}
  - {expect: {object: {kind: NodeModulesConfig}}, count: 0}
  - expect: {metric: {name: kmm_device_plugin_num, value: 1}}
  - expect: {metric: {name: kmm_in_cluster_build_num, value: 0}}
  - expect: {metric: {name: kmm_in_cluster_sign_num, value: 0}}
  - name: a DaemonSet that selects no node is not collected
    patch: {kind: Node, metadata: {name: n1, labels: {acme: null}}}
  - {expect: {daemonSet: {nodes: []}}, for: 1m}
