apiVersion: fauxlet/v1
kind: Scenario
name: host-ports
description: Two programs that bind one port of their node break the invariant, and the second fails.
violates: [host-ports]
programs:
  server: {exec: tools/listen}
steps:
  - apply: &agent
      apiVersion: v1
      kind: Pod
      metadata: {name: first}
      spec: {hostNetwork: true, restartPolicy: Never, containers: [{name: main, image: server, args: ["9400"]}]}
  - expect: {container: {pod: first, log: "listening\n"}}
  - apply: {<<: *agent, metadata: {name: second}}
  - expect: {container: {pod: second, state: terminated, log: {$contains: Address already in use}}}
  - exit: {pod: first}
  - apply: {<<: *agent, metadata: {name: third}}
  - expect: {container: {pod: third, log: "listening\n"}}
