apiVersion: fauxlet/v1
kind: Scenario
name: non-root
description: A user changes only those files of the node that their owner and mode allow.
cluster: {nodes: [{name: n1, files: {/data/roots: text}}]}
programs: {shell: {host: true}}
steps:
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: user}
      spec:
        restartPolicy: Never
        securityContext: {supplementalGroups: [50]}
        volumes:
          - {name: registry, hostPath: {path: /var/lib/kubelet/plugins_registry}}
          - {name: data, hostPath: {path: /data}}
          - {name: tmp, hostPath: {path: /tmp}}
          - {name: scratch, emptyDir: {}}
        initContainers:
          - name: root
            image: shell
            command: [sh, -ec, "cd /data; mkdir given open group other; touch given/roots; chown 1000 given; chmod 777 open; chgrp 50 group; chmod 775 group other"]
            volumeMounts: [{name: data, mountPath: /data}]
        containers:
          - name: main
            image: shell
            securityContext: {runAsUser: 1000, runAsGroup: 1000}
            volumeMounts:
              - {name: registry, mountPath: /registry}
              - {name: data, mountPath: /data}
              - {name: tmp, mountPath: /node-tmp}
              - {name: scratch, mountPath: /scratch}
            command:
              - sh
              - -c
              - |
                try() { echo "$1: $(sh -c "$1" 2>&1 >/dev/null | sed 's/.*: //' | grep . || echo done)"; }
                try 'touch /registry/x'
                perl -MIO::Socket::UNIX -e 'IO::Socket::UNIX->new(Local => "/registry/a.sock") or print "bind: $!\n"'
                cd /data
                for change in 'echo >>roots' 'rm -f roots' 'mv roots mine' 'ln -s roots link' 'mkdir new' 'chmod 777 .' \
                  'touch other/x' 'echo >given/roots' 'cat roots' 'mkdir -p given' 'rm -f absent'; do try "$change"; done
                for place in given open group /node-tmp /scratch; do
                  (cd $place && mkdir d && echo >d/f && echo >>d/f && chmod 600 d/f && mv d e && rm -r e) && echo "$place is open"
                done
  - expect:
      container:
        name: main
        log: |
          touch /registry/x: Permission denied
          bind: Permission denied
          echo >>roots: Permission denied
          rm -f roots: Permission denied
          mv roots mine: Permission denied
          ln -s roots link: Permission denied
          mkdir new: Permission denied
          chmod 777 .: Operation not permitted
          touch other/x: Permission denied
          echo >given/roots: Permission denied
          cat roots: done
          mkdir -p given: done
          rm -f absent: done
          given is open
          open is open
          group is open
          /node-tmp is open
          /scratch is open
  - expect: {file: {path: /data/roots, text: text}}
