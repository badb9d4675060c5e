apiVersion: fauxlet/v1
kind: Scenario
name: folders
description: A node takes its hardware from a folder, and an image's files are at the paths that they have in the real one.
cluster:
  nodes: [{name: n1, filesFrom: {/: hardware, /opt/greet: tools/greet}}]
programs:
  driver: {root: image}
  tools: {exec: tools}
steps:
  - expect: {file: {path: /sys/class/drm/card0/driver/gpu0/vendor, text: "0x1234\n"}}
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: app}
      spec:
        restartPolicy: Never
        volumes: [{name: node, hostPath: {path: /}}]
        initContainers:
          - {name: by-name, image: driver, command: [driver]}
          - {name: by-path, image: driver, command: [sh, /bin/driver]}
          - {name: usual-place, image: tools, command: [sh, -c, 'sh /usr/$1/greet there', sh, bin]}
          - {name: named-place, image: tools, command: [sh, -c, "/opt/vendor/bin/greet there"]}
        containers:
          - name: hardware
            image: driver
            volumeMounts: [{name: node, mountPath: /host, readOnly: true}]
            command:
              - sh
              - -c
              - |
                cd /sys/class/drm/card0
                echo $(pwd -P) $(cat vendor) $(readlink driver) $(cat /sys/devices/system/cpu/online)
                test -c /host/dev/dri/card0 && /host/usr/bin/gpu-smi && /host/opt/greet node
                # An overlay file system cannot hold a device, and keeps the link.
                test "$(stat -f -c %T /host)" = overlayfs || test ! -L /host/dev/dri/card0 || echo only a link
                echo /proc/self/fd/*
  - expect: {container: {name: by-name, log: "/usr/bin/driver has configconfig\n"}}
  - expect: {container: {name: by-path, log: "/bin/driver has configconfig\n"}}
  - expect: {container: {name: usual-place, log: "greet: hello, there\n"}}
  - expect: {container: {name: named-place, log: "greet: hello, there\n"}}
  # No descriptor of a mount's source is left to the program; the fourth is that of the listing.
  - expect:
      container:
        name: hardware
        log: |
          /sys/devices/pci0/gpu0 0x1234 ../../../bus/pci/drivers/acme 0-7
          GPU 0
          greet: hello, node
          /proc/self/fd/0 /proc/self/fd/1 /proc/self/fd/2 /proc/self/fd/3
