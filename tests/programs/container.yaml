apiVersion: fauxlet/v1
kind: Scenario
name: container
description: A program has its container's command, variables, user and volumes, its node's files, and CDI's edits.
cluster:
  nodes: [{name: n1, cpus: 6, files: {/opt/gpu/firmware: v7}}]
drivers:
  - name: gpu.example.com
    devices: 1
    edits:
      env: ["GPU={device}"]
      mounts: [{hostPath: /opt/gpu/firmware, containerPath: /usr/lib/gpu/firmware, options: [ro, bind]}]
      deviceNodes: [{path: /dev/gpu0, hostPath: /dev/null}]
programs:
  shell: {host: true, env: {FROM_IMAGE: image, OVERRIDDEN: image}, mounts: {/tools: tools}}
  greeter: {exec: tools/greet}
steps:
  - apply:
      - {apiVersion: v1, kind: Secret, metadata: {name: key}, stringData: {key: sesame}}
      - apiVersion: v1
        kind: ConfigMap
        metadata: {name: script}
        data:
          report: |
            #!/bin/sh
            echo "arguments: $*"
            echo "variables: $GPU $FROM_IMAGE $OVERRIDDEN ${ONLY_OUTSIDE:-unset}"
            echo "process: $$ $(id -u):$(id -g) $(uname -n) $PWD"
            echo "volumes: $(cat /secret/key) $(cat /pod/name) $(cat /scratch/note) $(stat -c %a /secret/key)"
            echo "devices: $(cat /usr/lib/gpu/firmware) $(stat -c %F /dev/gpu0)"
            echo "cpus: $(cat /sys/devices/system/cpu/online) $(cat /sys/fs/cgroup/cpuset.cpus.effective)"
            for place in /usr /etc /secret /tools /sys /scratch /node; do
              touch $place/written 2>/dev/null && echo "writable: $place"
            done
            echo "machine:" $(ls -A /home /root /tmp /var/tmp) $(ls /etc/shadow /opt /srv 2>/dev/null) end
            echo done >/dev/termination-log
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: gpu}
        spec: {devices: {requests: [{name: one, exactly: {deviceClassName: gpu.example.com}}]}}
      - apiVersion: v1
        kind: Pod
        metadata: {name: user}
        spec:
          restartPolicy: Never
          resourceClaims: [{name: gpu, resourceClaimName: gpu}]
          volumes:
            - {name: script, configMap: {name: script, defaultMode: 0755}}
            - {name: secret, secret: {secretName: key, defaultMode: 0400}}
            - {name: pod, downwardAPI: {items: [{path: name, fieldRef: {fieldPath: metadata.name}}]}}
            - {name: scratch, emptyDir: {}}
            - {name: node, hostPath: {path: /var/lib/made-on-demand}}
          initContainers:
            - name: first
              image: shell
              command: [sh, -c, "echo left >/scratch/note; chown 1234 /node; /tools/greet mounted"]
              volumeMounts: [{name: scratch, mountPath: /scratch}, {name: node, mountPath: /node}]
          containers:
            - name: main
              image: shell
              command: [/script/report]
              args: [one, $(OVERRIDDEN)]
              env: [{name: OVERRIDDEN, value: container}]
              workingDir: /work
              securityContext: {runAsUser: 1234, runAsGroup: 99, readOnlyRootFilesystem: true}
              resources: {claims: [{name: gpu}]}
              volumeMounts:
                - {name: script, mountPath: /script}
                - {name: secret, mountPath: /secret}
                - {name: pod, mountPath: /pod}
                - {name: scratch, mountPath: /scratch}
                - {name: node, mountPath: /node}
            - {name: entry-point, image: greeter, args: [args]}
            - {name: renamed, image: greeter, command: [/manager, command]}
            - {name: beside, image: greeter, command: [sh, -c, greet shell]}
  - expect:
      container:
        name: main
        exitCode: 0
        message: "done\n"
        log: |
          arguments: one container
          variables: dev-0 image container unset
          process: 1 1234:99 user /work
          volumes: sesame user left 400
          devices: v7 character special file
          cpus: 0-5 0-5
          writable: /scratch
          writable: /node
          machine: /home: /root: /tmp: /var/tmp: end
  - expect: {file: {node: n1, path: /var/lib/made-on-demand/written}}
  - expect: {container: {name: first, log: "greet: hello, mounted\n"}}
  - expect: {container: {name: entry-point, log: "greet: hello, args\n"}}
  - expect: {container: {name: renamed, log: "manager: hello, command\n"}}
  - expect: {container: {name: beside, log: "greet: hello, shell\n"}}
