apiVersion: fauxlet/v1
kind: Scenario
description: >
  The message counts the nodes by the first filter that each fails, and ends with what deallocation and preemption
  could do. The event says the same.
cluster: {nodes: [{name: n1}, {name: n2}, {name: n3, taints: [{key: example.com/team, effect: NoSchedule}]}]}
steps:
  - patch: {kind: Node, metadata: {name: n2}, spec: {unschedulable: true}}
  - expect: {object: {kind: Node, metadata: {name: n2}, spec: {taints: {$length: 1}}}}
  - apply:
      - apiVersion: v1
        kind: Pod
        metadata: {name: holder}
        spec:
          containers: [{name: main, image: app, ports: [{containerPort: 80, hostPort: 8080}]}]
  - expect: {object: {kind: Pod, metadata: {name: holder}, spec: {nodeName: n1}}}
  - expect: {event: {about: pod/holder, type: Normal, reason: Scheduled, message: Successfully assigned default/holder to n1}}
  - apply:
      - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: meek}, value: 5, preemptionPolicy: Never}
      - apiVersion: v1
        kind: Pod
        metadata: {name: port}
        spec:
          containers: [{name: main, image: app, ports: [{containerPort: 80, hostPort: 8080}]}]
      - apiVersion: v1
        kind: Pod
        metadata: {name: huge}
        spec:
          containers: [{name: main, image: app, resources: {limits: {cpu: 1000, memory: 1Pi, example.com/fpga: 1}}}]
      - apiVersion: v1
        kind: Pod
        metadata: {name: pinned}
        spec:
          affinity:
            nodeAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                nodeSelectorTerms:
                  - matchFields:
                      - {key: metadata.name, operator: In, values: [n1]}
          containers: [{name: main, image: app, ports: [{containerPort: 80, hostPort: 8080}]}]
      - apiVersion: v1
        kind: Pod
        metadata: {name: nowhere}
        spec:
          affinity:
            nodeAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                nodeSelectorTerms:
                  - matchFields:
                      - {key: metadata.name, operator: In, values: [n9]}
          containers: [{name: main, image: app}]
  - expect:
      object:
        kind: Pod
        metadata: {name: port}
        status:
          conditions:
            - reason: Unschedulable
              message: >-
                0/3 nodes are available: 1 node(s) didn't have free ports for the requested pod ports, 1 node(s) had
                untolerated taint(s), 1 node(s) were unschedulable. no new claims to deallocate, preemption: 0/3
                nodes are available: 1 No preemption victims found for incoming pod, 2 Preemption is not helpful for
                scheduling.
  - expect:
      object:
        kind: Pod
        metadata: {name: huge}
        status:
          conditions:
            - reason: Unschedulable
              message: >-
                0/3 nodes are available: 1 Insufficient cpu, 1 Insufficient example.com/fpga, 1 Insufficient memory,
                1 node(s) had untolerated taint(s), 1 node(s) were unschedulable. no new claims to deallocate,
                preemption: 0/3 nodes are available: 3 Preemption is not helpful for scheduling.
  - expect:
      object:
        kind: Pod
        metadata: {name: pinned}
        status:
          conditions:
            - reason: Unschedulable
              message: >-
                0/3 nodes are available: 1 node(s) didn't have free ports for the requested pod ports, 2 node(s)
                didn't satisfy plugin(s) [NodeAffinity]. no new claims to deallocate, preemption: 0/3 nodes are
                available: 1 No preemption victims found for incoming pod, 2 Preemption is not helpful for scheduling.
  - expect:
      object:
        kind: Pod
        metadata: {name: nowhere}
        status: {conditions: [{reason: Unschedulable, message: {$contains: "3 node(s) didn't satisfy plugin(s) [NodeAffinity]"}}]}
  - expect: {event: {about: pod/huge, type: Warning, reason: FailedScheduling, message: {$contains: "0/3 nodes are available: 1 Insuff"}}}
  - apply:
      - apiVersion: v1
        kind: Pod
        metadata: {name: meek}
        spec:
          priorityClassName: meek
          containers: [{name: main, image: app, ports: [{containerPort: 80, hostPort: 8080}]}]
      - apiVersion: v1
        kind: Pod
        metadata: {name: torn}
        spec:
          affinity:
            nodeAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                nodeSelectorTerms:
                  - matchFields:
                      - {key: metadata.name, operator: In, values: [n1]}
                      - {key: metadata.name, operator: In, values: [n2]}
          containers: [{name: main, image: app}]
  - expect:
      object:
        kind: Pod
        metadata: {name: meek}
        status: {conditions: [{reason: Unschedulable, message: {$contains: "preemption: not eligible due to preemptionPolicy=Never."}}]}
  - expect:
      object:
        kind: Pod
        metadata: {name: torn}
        status: {conditions: [{reason: Unschedulable, message: {$contains: "0/3 nodes are available: pod affinity terms conflict."}}]}
  - delete: pod/meek
  - patch: {kind: Node, metadata: {name: n2}, spec: {unschedulable: false}}
  - expect: {object: {kind: Pod, metadata: {name: port}, spec: {nodeName: n2}}}
