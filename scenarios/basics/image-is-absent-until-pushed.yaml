apiVersion: fauxlet/v1
kind: Scenario
description: A pod waits for an image that is not in the registry yet, and runs once it has been pushed.
cluster: {absentImages: ["example.com/built:*"]}
steps:
  - apply:
      - {apiVersion: v1, kind: Pod, metadata: {name: one}, spec: {containers: [{name: main, image: "example.com/built:1"}]}}
      - {apiVersion: v1, kind: Pod, metadata: {name: two}, spec: {containers: [{name: main, image: "example.com/built:2"}]}}
  - {expect: {container: {reason: ImagePullBackOff}}, count: 2}
  - push: example.com/built:1
  - expect: {container: {pod: one, state: running}}
  - {expect: {container: {pod: two, state: waiting}}, for: 1m}
