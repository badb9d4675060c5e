apiVersion: fauxlet/v1
kind: Scenario
description: A running kubelet makes its Lease again at the next renewal, so its node stays ready.
steps:
  - expect: {object: {kind: Lease, metadata: {namespace: kube-node-lease, name: n1}}}
  - delete: lease/kube-node-lease/n1
  - expect:
      object:
        kind: Lease
        metadata: {namespace: kube-node-lease, name: n1, ownerReferences: [{kind: Node, name: n1}]}
        spec: {holderIdentity: n1, leaseDurationSeconds: 40}
    within: 15s
  - expect: {object: {kind: Node, status: {conditions: {$contains: {type: Ready, status: "True"}}}}}
    for: 70s
