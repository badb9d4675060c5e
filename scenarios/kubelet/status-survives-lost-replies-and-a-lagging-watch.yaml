apiVersion: fauxlet/v1
kind: Scenario
description: A kubelet that sees its pods late and loses the replies to its writes still reports each state and ends each pod.
steps:
  - fault: {watch: kubelet/n1, resource: pods, delay: 5s}
  - fault: {api: kubelet/n1, verb: patch, resource: pods, lostReply: true, times: 3}
  - fault: {api: kubelet/n1, verb: delete, resource: pods, error: overloaded, times: 3}
  - apply: {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: main, image: app}]}}
  - expect: {container: {pod: web, state: running}}
  - patch: {kind: Pod, metadata: {name: web, labels: {touched: once}}}
  - exit: {pod: web, code: 1}
  - expect: {container: {pod: web, state: running, restarts: 1}}
    within: 3s
  - delete: pod/web
  - expect: {object: {kind: Pod}}
    count: 0
