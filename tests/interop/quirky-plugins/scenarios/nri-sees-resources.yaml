apiVersion: fauxlet/v1
kind: Scenario
description: An NRI plugin is told the container's resources, mounts and labels.
steps:
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: plugin}
      spec:
        volumes: [{name: k, hostPath: {path: /var/lib/kubelet}}, {name: nri, hostPath: {path: /var/run/nri}}]
        containers: [{name: plugin, image: plugins, args: [nri-look], volumeMounts: [{name: k, mountPath: /var/lib/kubelet}, {name: nri, mountPath: /var/run/nri}]}]
  - expect: {container: {pod: plugin, log: {$contains: "synchronized"}}}
    within: 10s
  - apply: {apiVersion: v1, kind: Pod, metadata: {name: user}, spec: {restartPolicy: Never, containers: [{name: main, image: app, resources: {limits: {cpu: 2, memory: 1Gi}}}]}}
  - expect: {container: {pod: plugin, log: {$contains: "shares=2048 memory=1073741824"}}}
    within: 10s
