apiVersion: fauxlet/v1
kind: Scenario
description: >
  The preStop hook comes first, then the containers end, then the sidecars from the last to the first. One that
  outstays the grace period is killed. Arguments are expanded, and last words reach the status.
programs: {web: {builtin: web-server}}
steps:
  - apply:
      - apiVersion: v1
        kind: Pod
        metadata: {name: orderly, finalizers: [example.com/keep]}
        spec:
          hostNetwork: true
          volumes: &volumes [{name: host, hostPath: {path: /srv, type: DirectoryOrCreate}}]
          initContainers:
            - {name: first, image: web, restartPolicy: Always, args: [first], env: [{name: PORT, value: "1"}], volumeMounts: &mounts [{name: host, mountPath: /host}]}
            - {name: second, image: web, restartPolicy: Always, args: [second], env: [{name: PORT, value: "2"}, {name: LINGER, value: 2s}], volumeMounts: *mounts}
          containers:
            - name: main
              image: web
              args: [main, $(LINGER)]
              env: [{name: LINGER, value: 5s}]
              volumeMounts: *mounts
              lifecycle: {preStop: {httpGet: {path: /drain, port: 8080}}}
      - apiVersion: v1
        kind: Pod
        metadata: {name: stubborn, finalizers: [example.com/keep]}
        spec:
          volumes: *volumes
          containers: [{name: main, image: web, env: [{name: LINGER, value: 1h}], volumeMounts: *mounts}]
  - expect: {container: {state: running}}
    count: 4
  - expect: {object: {kind: Pod, metadata: {name: orderly}, status: {podIP: "${{ pod/orderly .status.hostIP }}"}}}
  - delete: pod/orderly
  - delete: pod/stubborn
  - expect: {container: {pod: orderly, state: terminated, exitCode: 0, message: told to stop}}
    count: 3
    within: 10s
  - expect: {file: {path: /srv/notes, text: drain;main 5s;second;first;}}
  - expect: {container: {pod: stubborn, state: running}}
    for: 15s
  - expect: {object: {kind: Pod, metadata: {name: stubborn}, status: {phase: Failed, containerStatuses: [{state: {terminated: {exitCode: 137}}}]}}}
    within: 10s
