apiVersion: fauxlet/v1
kind: Scenario
name: life-cycle
description: Exit codes, failures to start, hooks, termination, crashes and reboots are real.
programs:
  shell: {host: true}
steps:
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: ends}
      spec:
        restartPolicy: Never
        volumes: [{name: empty, emptyDir: {}}]
        containers:
          - name: fails
            image: shell
            command: [sh, -c, "sleep 1000 & printf 'no newline' >&2; exit 3"]
            terminationMessagePolicy: FallbackToLogsOnError
          - {name: unknown, image: shell, command: [no-such-command]}
          - {name: absent, image: shell, command: [/empty/absent], volumeMounts: [{name: empty, mountPath: /empty}]}
          - {name: nul, image: shell, command: ["true"], env: [{name: TEXT, value: "a\0--bind"}]}
          - name: unmountable
            image: shell
            command: ["true"]
            volumeMounts: [{name: empty, mountPath: /etc/passwd}]
          - {name: mimic, image: shell, command: [sh, -c, "echo bwrap: mine; exit 1"]}
  - expect: {container: {name: fails, reason: Error, exitCode: 3, message: "no newline\n"}}
  - expect: {container: {name: unknown, reason: StartError, exitCode: 128, message: {$contains: not found in $PATH}}}
  - expect: {container: {name: absent, reason: StartError, message: {$contains: /empty/absent}}}
  - expect: {container: {name: nul, reason: StartError, message: {$contains: nul byte}}}
  - expect: {container: {name: unmountable, reason: StartError, message: {$contains: /etc/passwd}}}
  - expect: {container: {name: mimic, reason: Error, exitCode: 1}}

  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: stops, finalizers: [example.com/kept]}
      spec:
        terminationGracePeriodSeconds: 600
        volumes: [{name: node, hostPath: {path: /var/lib/stops}}]
        containers:
          - name: polite
            image: shell
            command: [bash, -c, "trap 'echo term >>/node/order; exit 0' TERM; echo up; sleep 1000 & wait"]
            volumeMounts: [{name: node, mountPath: /node}]
            lifecycle:
              postStart: {exec: {command: [sh, -c, "echo post-start >>/node/order"]}}
              preStop: {exec: {command: [sh, -c, "echo pre-stop >>/node/order"]}}
  - expect: {container: {name: polite, state: running, log: "up\n"}}
  - delete: pod/stops
  - expect: {file: {path: /var/lib/stops/order, text: "post-start\npre-stop\nterm\n"}}
  - expect: {container: {name: polite, exitCode: 0}}

  - name: the first process of a container ignores a signal for which it has no handler
    apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: stays, finalizers: [example.com/kept]}
      spec: {containers: [{name: deaf, image: shell, command: [sleep, "1000"]}]}
  - expect: {container: {name: deaf, state: running}}
  - delete: pod/stays
    gracePeriod: 1
  - expect: {container: {name: deaf, exitCode: 137}}
