apiVersion: fauxlet/v1
kind: Scenario
name: restarts
description: A program outlives its kubelet with its volumes, and comes back after a crash and after a reboot.
cluster: {nodes: 2}
programs:
  daemon: {host: true, name: daemon}
  shell: {host: true}
steps:
  - apply:
      - {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {old: first}}
      - apiVersion: v1
        kind: Pod
        metadata: {name: crashed}
        spec:
          nodeName: n1
          volumes: [{name: settings, configMap: {name: settings}}]
          containers:
            - name: main
              image: daemon
              command: [sh, -c, "ls /tmp; touch /tmp/stale; until cat /settings/new 2>/dev/null; do sleep 0.05; done; ls /settings; sleep 1000"]
              volumeMounts: [{name: settings, mountPath: /settings}]
      - apiVersion: v1
        kind: Pod
        metadata: {name: rebooted}
        spec:
          nodeName: n2
          volumes: [{name: disk, hostPath: {path: /var/lib/boots}}, {name: run, hostPath: {path: /var/run/boots}}]
          containers:
            - name: main
              image: shell
              command:
                - sh
                - -c
                - |
                  cat /proc/sys/kernel/random/boot_id | tee -a /disk/ids >>/run/ids/ids
                  echo "$(sort -u /disk/ids | wc -l) boots on disk, $(wc -l </run/ids/ids) in /run"
                  sleep 1000
              volumeMounts: [{name: disk, mountPath: /disk}, {name: run, mountPath: /var/run/ids}]
  - expect: {container: {pod: crashed, state: running}}
  - stop: kubelet/n1
  - patch: {kind: ConfigMap, metadata: {name: settings}, data: {old: null, new: "second\n"}}
  - start: kubelet/n1
  - expect: {container: {pod: crashed, restarts: 0, log: "second\nnew\n"}}
  - crash: daemon
  - expect: {container: {pod: crashed, state: running, restarts: 1, log: "second\nnew\n"}}

  - expect: {container: {pod: rebooted, restarts: 0, log: "1 boots on disk, 1 in /run\n"}}
  - restart: node/n2
  - expect: {container: {pod: rebooted, restarts: 1, log: "2 boots on disk, 1 in /run\n"}}
