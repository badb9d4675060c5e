apiVersion: fauxlet/v1
kind: Scenario
description: A kubelet makes no Lease while its Node is gone, and makes one for a Node that takes its place.
steps:
  - delete: node/n1
  - wait: 1m
  - expect: {object: {kind: Lease, metadata: {namespace: kube-node-lease}}}
    count: 0
  - apply: {apiVersion: v1, kind: Node, metadata: {name: n1}}
  - expect: {object: {kind: Lease, metadata: {name: n1, ownerReferences: [{uid: "${{ node/n1 .metadata.uid }}"}]}}}
    within: 15s
  - expect: {object: {kind: Node, status: {conditions: {$contains: {type: Ready, status: "True"}}}}}
    for: 2m
