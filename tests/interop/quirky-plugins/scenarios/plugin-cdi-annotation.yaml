apiVersion: fauxlet/v1
kind: Scenario
description: A runtime injects the CDI devices that Allocate names in an annotation.
cluster:
  kubernetes: "1.34"
  nodes:
    - name: n1
      files: {/etc/cdi/card.yaml: "{cdiVersion: 0.5.0, kind: example.com/card, devices: [{name: a, containerEdits: {env: [CARD=a]}}]}"}
steps:
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: plugin}
      spec:
        volumes: [{name: k, hostPath: {path: /var/lib/kubelet}}, {name: nri, hostPath: {path: /var/run/nri}}]
        containers: [{name: plugin, image: plugins, args: [cdi-annotation], volumeMounts: [{name: k, mountPath: /var/lib/kubelet}, {name: nri, mountPath: /var/run/nri}]}]
  - expect: {object: {kind: Node, status: {allocatable: {example.com/cdi-annotation: "2"}}}}
    within: 10s
  - apply: {apiVersion: v1, kind: Pod, metadata: {name: user}, spec: {restartPolicy: Never, containers: [{name: main, image: app, resources: {limits: {example.com/cdi-annotation: 1}}}]}}
  - expect: {container: {pod: user, state: running, env: {CARD: a}}}
    within: 10s
