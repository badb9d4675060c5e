apiVersion: fauxlet/v1
kind: Scenario
description: >
  The driver's watch lags, it loses the reply to its first slice and it crashes on a later write. The pool still ends
  up complete, in one generation and without twins.
cluster:
  nodes:
    - {name: n1, cpus: 130}
steps:
  - fault: {watch: cpu-driver, resource: resourceslices, delay: 5s}
  - fault: {api: cpu-driver, verb: create, resource: resourceslices, lostReply: true, times: 1}
  - fault: {api: cpu-driver, verb: create, resource: resourceslices, crash: true, after: 1}
  - install: cpu-driver
    args: [--cpu-device-mode=individual]
  - expect: {container: {name: dracpu, ready: true, restarts: 1}}
  - expect: {object: {kind: ResourceSlice, spec: {pool: {generation: 1, resourceSliceCount: 2}}}}
    count: 2
  - expect: {object: {kind: ResourceSlice}}
    count: 2
    for: 1m
