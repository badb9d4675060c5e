apiVersion: fauxlet/v1
kind: Scenario
description: The containers of a node without power are dead, though its pods go on saying that they run.
cluster: {nodes: 2}
steps:
  - apply:
      - {apiVersion: v1, kind: Pod, metadata: {name: hit}, spec: {nodeName: n1, containers: [{name: main, image: app}]}}
      - {apiVersion: v1, kind: Pod, metadata: {name: spared}, spec: {nodeName: n2, containers: [{name: main, image: app}]}}
  - expect: {container: {state: running, ready: true}}
    count: 2
  - stop: node/n1
  - stop: kubelet/n2
  - expect: {container: {pod: hit, state: terminated, reason: Unknown, exitCode: 255, ready: false}}
    for: 1m
  - expect: {container: {pod: spared, state: running}}
  - expect: {object: {kind: Pod, metadata: {name: hit}, status: {containerStatuses: [{state: {running: {}}}]}}}
  - start: node/n1
  - expect: {container: {pod: hit, state: running, ready: true, restarts: 1}}
