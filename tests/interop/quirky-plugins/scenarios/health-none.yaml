apiVersion: fauxlet/v1
kind: Scenario
description: A kubelet does not ask again for a health stream that has ended as unimplemented.
cluster:
  kubernetes: "1.37"
steps:
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: plugin}
      spec:
        volumes: [{name: k, hostPath: {path: /var/lib/kubelet}}, {name: nri, hostPath: {path: /var/run/nri}}]
        containers: [{name: plugin, image: plugins, args: [health-none], volumeMounts: [{name: k, mountPath: /var/lib/kubelet}, {name: nri, mountPath: /var/run/nri}]}]
  - expect: {container: {pod: plugin, log: {$contains: "registered true"}}}
    within: 10s
  - expect: {container: {pod: plugin, log: {$contains: asked for health}}}
  - expect: {container: {pod: plugin, log: {$matches: "(?s)asked for health.*asked for health"}}}
    count: 0
    for: 7s
