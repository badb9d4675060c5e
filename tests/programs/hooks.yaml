apiVersion: fauxlet/v1
kind: Scenario
name: hooks
description: CDI's hooks run on the node, in the order of their stages, and find the container's root. One that fails stops the start.
cluster:
  nodes:
    - name: n1
      files:
        /opt/gpu/libgpu.so.1.2: library
        /opt/gpu/plain-file: text
        /var/lib/swapped/file: text
        /usr/bin/gpu-hook: |
          #!/bin/sh
          PATH=/usr/bin:/bin
          state=$(cat)
          field() { sed -n "s/.*\"$1\":\"\([^\"]*\)\".*/\1/p"; }
          echo "$1 $(echo "$state" | field status) $(uname -n) $GREETING" >>/var/log/hooks
          bundle=$(echo "$state" | field bundle)
          [ "$1" != link ] || { cd "$bundle/$(field path <"$bundle/config.json")/usr/lib/gpu" && [ -s libgpu.so.1.2 ] && ln -s libgpu.so.1.2 libgpu.so; } || exit
          [ "$1" != link ] || unshare -m /usr/sbin/chroot "$bundle/rootfs" /sbin/ldconfig -X
drivers:
  - name: good.example.com
    devices: 1
    edits:
      mounts: [{hostPath: /opt/gpu/libgpu.so.1.2, containerPath: /usr/lib/gpu/libgpu.so.1.2, options: [ro, bind]}]
      hooks:
        - {hookName: poststop, path: /usr/bin/gpu-hook, args: [gpu-hook, stop]}
        - {hookName: poststart, path: /usr/bin/gpu-hook, args: [gpu-hook, start]}
        - {hookName: startContainer, path: /bin/sh, args: [sh, -c, "echo inside >/tmp/note"]}
        - {hookName: createContainer, path: /usr/bin/gpu-hook, args: [gpu-hook, link], env: [GREETING=hello]}
        - {hookName: createRuntime, path: /usr/bin/gpu-hook, args: [gpu-hook, first]}
  - {name: failing.example.com, devices: 1, edits: {hooks: [{hookName: createContainer, path: /bin/sh, args: [sh, -c, "echo no GPU; exit 3"]}]}}
  - {name: slow.example.com, devices: 1, edits: {hooks: [{hookName: createRuntime, path: /bin/sh, args: [sh, -c, "/bin/sleep 100"], timeout: 1}]}}
  - {name: plain.example.com, devices: 1, edits: {hooks: [{hookName: prestart, path: /opt/gpu/plain-file}]}}
  - name: swapping.example.com
    devices: 1
    edits:
      mounts: [{hostPath: /var/lib/swapped, containerPath: /swapped, options: [bind]}]
      hooks: [{hookName: createRuntime, path: /bin/sh, args: [sh, -c, "/bin/mv /var/lib/swapped /var/lib/old && /bin/ln -s /usr /var/lib/swapped"]}]
programs: {shell: {host: true, entrypoint: [sh, -c, "echo $(cat /usr/lib/gpu/libgpu.so /tmp/note)"]}}
steps:
  - apply:
      - &claim {apiVersion: resource.k8s.io/v1, kind: ResourceClaim, metadata: {name: good}, spec: {devices: {requests: [{name: one, exactly: {deviceClassName: good.example.com}}]}}}
      - {<<: *claim, metadata: {name: failing}, spec: {devices: {requests: [{name: one, exactly: {deviceClassName: failing.example.com}}]}}}
      - {<<: *claim, metadata: {name: slow}, spec: {devices: {requests: [{name: one, exactly: {deviceClassName: slow.example.com}}]}}}
      - {<<: *claim, metadata: {name: plain}, spec: {devices: {requests: [{name: one, exactly: {deviceClassName: plain.example.com}}]}}}
      - {<<: *claim, metadata: {name: swapping}, spec: {devices: {requests: [{name: one, exactly: {deviceClassName: swapping.example.com}}]}}}
      - apiVersion: v1
        kind: Pod
        metadata: {name: user}
        spec:
          restartPolicy: Never
          resourceClaims:
            - {name: good, resourceClaimName: good}
            - {name: failing, resourceClaimName: failing}
            - {name: slow, resourceClaimName: slow}
            - {name: plain, resourceClaimName: plain}
            - {name: swapping, resourceClaimName: swapping}
          containers:
            - {name: good, image: shell, resources: {claims: [{name: good}]}}
            - {name: failing, image: shell, resources: {claims: [{name: failing}]}}
            - {name: slow, image: shell, resources: {claims: [{name: slow}]}}
            - {name: plain, image: shell, resources: {claims: [{name: plain}]}}
            - {name: swapping, image: shell, resources: {claims: [{name: swapping}]}}
  - expect: {container: {name: good, exitCode: 0, log: "libraryinside\n"}}
  - expect: {file: {path: /var/log/hooks, text: "first creating n1 \nlink creating n1 hello\nstart running n1 \nstop stopped n1 \n"}}
  - expect: {container: {name: failing, reason: StartError, message: {$contains: "createContainer hook #0: exit status 3, output: no GPU"}}}
  - expect: {container: {name: slow, reason: StartError, message: {$contains: ran past specified timeout}}}
  - expect: {container: {name: plain, reason: StartError, message: {$contains: Permission denied}}}
  - name: a link that takes the place of a mount's source is not followed off the node
    expect: {container: {name: swapping, reason: StartError, message: {$contains: symbolic links}}}
