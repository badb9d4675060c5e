apiVersion: fauxlet/v1
kind: Scenario
name: memory
description: A program that is far over its memory limit is killed, even if it is about to exit. One within it is left alone.
programs: {perl: {host: true, entrypoint: [perl, -e, 'vec($text, (shift() << 20) - 1, 8) = 1; sleep shift']}}
steps:
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: app}
      spec:
        restartPolicy: Never
        containers:
          - {name: lasting, image: perl, args: ["60", "1000"], resources: &limit {limits: {memory: 20Mi}}}
          - {name: brief, image: perl, args: ["60", "0"], resources: *limit}
          - {name: modest, image: perl, args: ["15", "1"], resources: *limit}
  - expect: {container: {name: lasting, reason: OOMKilled, exitCode: 137}}
  - expect: {container: {name: brief, reason: OOMKilled, exitCode: 137}}
  - expect: {container: {name: modest, exitCode: 0}}
