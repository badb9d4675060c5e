apiVersion: fauxlet/v1
kind: Scenario
description: >
  A pod needs the greater of its largest init step and its containers with its sidecars. A pod that was bound by
  hand counts too, and a finished one does not.
devicePlugins:
  - {resource: example.com/fpga, devices: 4}
steps:
  - apply:
      - apiVersion: v1
        kind: Pod
        metadata: {name: by-hand}
        spec:
          nodeName: n1
          restartPolicy: Never
          containers: [{name: main, image: app, resources: {limits: {example.com/fpga: 1}}}]
  - expect: {container: {pod: by-hand, state: running}}
  - apply:
      - apiVersion: v1
        kind: Pod
        metadata: {name: with-sidecar}
        spec:
          initContainers: [{name: sidecar, image: app, restartPolicy: Always, resources: {limits: {example.com/fpga: 2}}}]
          containers: [{name: main, image: app, resources: {limits: {example.com/fpga: 2}}}]
  - expect:
      object:
        kind: Pod
        metadata: {name: with-sidecar}
        status:
          conditions:
            - reason: Unschedulable
              message: >-
                0/1 nodes are available: 1 Insufficient example.com/fpga. no new claims to deallocate, preemption:
                0/1 nodes are available: 1 No preemption victims found for incoming pod.
  - apply:
      - apiVersion: v1
        kind: Pod
        metadata: {name: with-init}
        spec:
          initContainers: [{name: init, image: app, resources: {limits: {example.com/fpga: 3}}}]
          containers: [{name: main, image: app, resources: {limits: {example.com/fpga: 1}}}]
  - expect: {container: {pod: with-init, name: main, state: running}}
  - name: the init step's share stays booked after it has ended
    apply:
      - apiVersion: v1
        kind: Pod
        metadata: {name: small}
        spec:
          containers: [{name: main, image: app, resources: {limits: {example.com/fpga: 1}}}]
  - expect:
      object:
        kind: Pod
        metadata: {name: small}
        status: {conditions: [{reason: Unschedulable, message: {$contains: "Insufficient example.com/fpga"}}]}
  - exit: {pod: by-hand}
  - expect: {object: {kind: Pod, metadata: {name: small}, spec: {nodeName: n1}}}
  - delete: pod/small
  - delete: pod/with-init
  - expect: {object: {kind: Pod, metadata: {name: with-sidecar}, spec: {nodeName: n1}}}
