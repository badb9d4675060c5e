apiVersion: fauxlet/v1
kind: Scenario
description: Of two pods that would each make room, preemption takes the more important one if a budget protects the other.
devicePlugins:
  - {resource: example.com/fpga, devices: 2}
steps:
  - apply:
      - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: middle}, value: 10}
      - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: high}, value: 1000}
      - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: guard}, spec: {minAvailable: 1, selector: {matchLabels: {app: guarded}}}}
      - apiVersion: v1
        kind: Pod
        metadata: {name: guarded, labels: {app: guarded}}
        spec: {containers: &containers [{name: main, image: app, resources: {limits: {example.com/fpga: 1}}}]}
      - {apiVersion: v1, kind: Pod, metadata: {name: exposed}, spec: {priorityClassName: middle, terminationGracePeriodSeconds: 1, containers: *containers}}
  - {expect: {container: {state: running}}, count: 2}
  - expect: {object: {kind: PodDisruptionBudget, status: {currentHealthy: 1, disruptionsAllowed: 0}}}
  - apply: {apiVersion: v1, kind: Pod, metadata: {name: urgent}, spec: {priorityClassName: high, containers: *containers}}
  - expect: {container: {pod: urgent, state: running}}
  - expect: {container: {pod: guarded, state: running}}
  - {expect: {object: {kind: Pod, metadata: {name: exposed}}}, count: 0}
