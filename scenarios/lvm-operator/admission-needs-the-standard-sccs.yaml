apiVersion: fauxlet/v1
kind: Scenario
description: >
  Admission waits ten seconds for a standard SCC that is missing, or for a sound UID range, and then refuses the pod.
steps:
  - install: openshift-scc
  - apply:
      apiVersion: v1
      kind: Namespace
      metadata: {name: faulty, annotations: {openshift.io/sa.scc.uid-range: many}}
  - expect: {object: {kind: ServiceAccount, metadata: {name: default, namespace: faulty}}}
  - apply: &pod
      apiVersion: v1
      kind: Pod
      metadata: {name: app, namespace: faulty}
      spec: {containers: [{name: main, image: app}]}
    refused: {code: 403, message: {$contains: block "many" not in the format}}
  - delete: scc/nonroot
  - apply: *pod
    refused: {code: 403, message: {$contains: cache is missing nonroot}}
