apiVersion: fauxlet/v1
kind: Scenario
description: >
  An update of a pod from before admission is judged only by SCCs that would leave it as it is. A change of its
  finalizers is not judged at all.
steps:
  - apply: {apiVersion: v1, kind: Pod, metadata: {name: old}, spec: {containers: [{name: main, image: app}]}}
  - expect: {container: {pod: old, state: running}}
  - install: openshift-scc
  - patch: {kind: Pod, metadata: {name: old, finalizers: [example.com/hold]}}
  - expect: {object: {kind: Pod, metadata: {name: old, annotations: null}}}
  - patch: {kind: Pod, metadata: {name: old, labels: {tier: web}}}
  - expect: {object: {kind: Pod, metadata: {name: old, annotations: {openshift.io/scc: privileged}}}}
