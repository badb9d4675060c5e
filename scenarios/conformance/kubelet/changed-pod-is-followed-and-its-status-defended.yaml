apiVersion: fauxlet/v1
kind: Scenario
description: >
  A new image restarts its container whatever the policy, and the kubelet undoes what others write over its
  parts of a pod's or the node's status.
steps:
  - apply:
      - apiVersion: v1
        kind: Pod
        metadata: {name: web}
        spec: {restartPolicy: Never, containers: [{name: main, image: "app:1"}, {name: other, image: "app:1"}]}
  - expect: {container: {state: running}}
    count: 2
  - patch: {kind: Pod, metadata: {name: web}, spec: {containers: [{name: main, image: "app:2"}]}}
    type: strategic
  - expect:
      object:
        kind: Pod
        status:
          observedGeneration: 2
          containerStatuses:
            - {name: main, image: "app:2", restartCount: 1, state: {running: {}}, lastState: {terminated: {exitCode: 0}}}
            - {name: other, restartCount: 0}
    within: 20s
  - expect: {event: {about: pod/web, reason: Killing, message: "Container main definition changed, will be restarted"}}
  - patch: {kind: Pod, metadata: {name: web}, status: {conditions: [{type: Ready, status: "False"}, {type: example.com/mine, status: "True"}]}}
    subresource: status
    type: strategic
  - patch: {kind: Node, metadata: {name: n1}, status: {allocatable: {pods: "3"}}}
    subresource: status
  - patch: {kind: Node, metadata: {name: n1}, spec: {unschedulable: true}}
  - expect: {object: {kind: Pod, status: {conditions: {$contains: {type: Ready, status: "True"}}}}}
    within: 15s
  - expect: {object: {kind: Pod, status: {conditions: {$contains: {type: example.com/mine}}}}}
  - expect: {object: {kind: Node, status: {allocatable: {pods: "110"}}}}
    within: 15s
  - expect: {event: {about: node/n1, reason: NodeNotSchedulable}}
  - expect:
      object:
        kind: Node
        metadata: {labels: {kubernetes.io/hostname: n1, kubernetes.io/os: linux}}
        status:
          addresses: [{type: InternalIP}, {type: Hostname, address: n1}]
          conditions:
            - {type: MemoryPressure, status: "False"}
            - {type: DiskPressure, status: "False"}
            - {type: PIDPressure, status: "False"}
            - {type: Ready, status: "True", reason: KubeletReady}
          nodeInfo: {kubeletVersion: {$contains: v1.34.}}
  - expect: {object: {kind: Lease, metadata: {name: n1, namespace: kube-node-lease}, spec: {holderIdentity: n1, leaseDurationSeconds: 40}}}
