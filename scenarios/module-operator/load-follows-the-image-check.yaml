apiVersion: fauxlet/v1
kind: Scenario
name: load-follows-the-image-check
description: A pull pod proves the image, a worker loads it, and the node's config, label and event say so.
cluster:
  nodes:
    - {name: n1, labels: {acme: present}}
    - {name: n2}
steps:
  - install: module-operator
  - fault: {image: "example.com/acme:*", error: manifest unknown}
  - apply: manifests/loader.yaml
  - expect: {container: {name: puller, reason: ImagePullBackOff}}
  - {name: nothing is configured without the image, expect: {object: {kind: NodeModulesConfig}}, count: 0}
  - fault: {image: "example.com/acme:*", clear: true}
  - expect:
      object: {kind: ModuleImagesConfig, status: {imagesStates: [{image: "example.com/acme:6.1.0", status: Exists}]}}
  - expect: {file: {node: n1, path: /proc/modules, text: {$contains: acme}}}
  - expect:
      object:
        kind: NodeModulesConfig
        metadata:
          name: n1
          ownerReferences: [{kind: Node, name: n1}]
          labels:
            beta.kmm.node.kubernetes.io/default.acme.module-configured: ""
            beta.kmm.node.kubernetes.io/default.acme.module-in-use: ""
        status:
          modules: [{name: acme, serviceAccountName: default, bootId: "${{ node/n1 .status.nodeInfo.bootID }}"}]
  - expect: {object: {kind: Node, metadata: {name: n1, labels: {kmm.node.kubernetes.io/default.acme.ready: ""}}}}
  - expect: {event: {about: node/n1, reason: ModuleLoaded}}
  - expect:
      object:
        kind: Module
        status: {moduleLoader: {nodesMatchingSelectorNumber: 1, desiredNumber: 1, availableNumber: 1}}
  - {name: the helper pods are gone, expect: {container: {namespace: default}}, count: 0}
  - {expect: {file: {node: n2, path: /proc/modules}}, count: 0}
