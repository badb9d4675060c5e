apiVersion: fauxlet/v1
kind: Scenario
description: NRI refuses a creation in which two plugins set one variable.
steps:
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: plugin}
      spec:
        volumes: [{name: k, hostPath: {path: /var/lib/kubelet}}, {name: nri, hostPath: {path: /var/run/nri}}]
        containers: [{name: plugin, image: plugins, args: [nri-env, "10"], volumeMounts: [{name: k, mountPath: /var/lib/kubelet}, {name: nri, mountPath: /var/run/nri}]}]
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: plugin2}
      spec:
        volumes: [{name: k, hostPath: {path: /var/lib/kubelet}}, {name: nri, hostPath: {path: /var/run/nri}}]
        containers: [{name: plugin, image: plugins, args: [nri-env, "20"], volumeMounts: [{name: k, mountPath: /var/lib/kubelet}, {name: nri, mountPath: /var/run/nri}]}]
  - expect: {container: {pod: plugin, log: {$contains: "synchronized"}}}
    within: 10s
  - expect: {container: {pod: plugin2, log: {$contains: "synchronized"}}}
    within: 10s
  - apply: {apiVersion: v1, kind: Pod, metadata: {name: user}, spec: {restartPolicy: Never, containers: [{name: main, image: app, resources: {limits: {}}}]}}
  - expect: {container: {pod: user, reason: CreateContainerError}}
    within: 10s
