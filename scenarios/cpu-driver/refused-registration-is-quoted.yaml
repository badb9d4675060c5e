apiVersion: fauxlet/v1
kind: Scenario
description: >
  A driver that the kubelet refuses is not ready, publishes nothing, and gives up after 30 s with the kubelet's
  reason.
steps:
  - install: cpu-driver
    ready: false
  - fault: {driver: dra.cpu, method: Register, error: no supported service}
  - expect: {container: {name: dracpu, state: running, ready: false, restarts: 0}}
    for: 28s
  - expect:
      container:
        name: dracpu
        log: {$matches: "did not register dra.cpu within 30s; its last reason: .*no supported service"}
  - expect: {container: {name: dracpu, restarts: 1}}
  - expect: {object: {kind: ResourceSlice}}
    count: 0
  - fault: {driver: dra.cpu, clear: true}
  - expect: {container: {name: dracpu, ready: true}}
