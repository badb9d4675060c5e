apiVersion: fauxlet/v1
kind: Scenario
name: write-faults
description: A write fault fails an outside program's own writes to its node, and is counted as for linked code.
programs:
  shell: {host: true}
steps:
  - fault: {write: /var/lib/state, error: no space left on device, after: 1, times: 2}
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: writer}
      spec:
        restartPolicy: Never
        volumes: [{name: state, hostPath: {path: /var/lib/state, type: DirectoryOrCreate}}]
        containers:
          - name: main
            image: shell
            command: [bash, -c, 'cd /state; echo 1 >a; echo own >/tmp/b; echo 2 >b; rm a; echo 3 >c; ls']
            volumeMounts: [{name: state, mountPath: /state}]
  - expect: {container: {exitCode: 0, log: {$matches: "b: No space left on device\n.*'a': No space left on device\na\nc\n$"}}}
