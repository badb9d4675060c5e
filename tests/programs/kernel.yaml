apiVersion: fauxlet/v1
kind: Scenario
name: kernel
description: A program sees its node's kernel, processors and /proc. A privileged one loads modules, writes /sys and makes devices.
cluster:
  nodes:
    - name: n1
      cpus: 70
      memory: 2Gi
      kernel: 5.14.0-test
      disks: [{name: sdb, size: 1Gi}]
      files:
        /proc/driver/gpu/version: v7
        /proc/devices: "195 gpu"
        /proc/acme/state: ready
        /sys/module/firmware_class/parameters/path: ""
programs: {shell: {host: true}}
steps:
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: agent}
      spec:
        restartPolicy: Never
        volumes: [{name: dev, hostPath: {path: /dev}}]
        initContainers:
          - name: plain
            image: shell
            command:
              - sh
              - -c
              - |
                echo $(uname -nr) $(cat /proc/sys/kernel/osrelease) $(cut -d ' ' -f 3 /proc/version)
                echo $(nproc) $(getconf _NPROCESSORS_ONLN) $(grep -c ^processor /proc/cpuinfo) $(grep MemTotal /proc/meminfo)
                lscpu -p=cpu,core,socket,node | tail -n 1
                taskset -c 3,68,99 sh -c 'nproc; true'
                taskset -c 99 true 2>/dev/null || echo no such CPU
                test -d /proc/acme && test -r /proc/acme/state && echo $(cat /proc/driver/gpu/version /proc/devices /proc/acme/*)
                modprobe acme 2>/dev/null || echo no module
                { echo /lib >/sys/module/firmware_class/parameters/path; } 2>/dev/null || echo no setting
                mknod /tmp/gpu c 195 0 2>/dev/null || echo no device
                lsblk -dnb -o NAME,SIZE
          - name: module-right
            image: shell
            securityContext: {capabilities: {add: [SYS_MODULE]}}
            command: [/sbin/modprobe, first-module, "note=it's $(here)"]
          - name: privileged
            image: shell
            securityContext: {privileged: true}
            volumeMounts: [{name: dev, mountPath: /dev}]
            command:
              - sh
              - -ec
              - |
                mkdir /etc/modprobe.d && echo softdep acme pre: base >/etc/modprobe.d/acme.conf
                /usr/sbin/modprobe -v acme
                echo $(lsmod | cut -d ' ' -f 1) $(grep -c Live /proc/modules) $(stat -c %F /dev/acme)
                rmmod acme
                rmmod acme || echo "code $?"
                echo /firmware >/sys/module/firmware_class/parameters/path
                mknod /dev/gpu0 c 195 0
                mknod /dev/gpu1 c 195 1
                test -c /dev/gpu0 && echo data >/dev/gpu0 && rm /dev/gpu1
                vgcreate data /dev/sdb >/dev/null
                lsblk -n -o FSTYPE /dev/sdb >/dev/stdout
        containers:
          - {name: devices, image: shell, securityContext: {privileged: true}, command: [sh, -c, "echo /dev/gpu* /dev/sd*"]}
  - expect:
      container:
        name: plain
        log: |
          agent 5.14.0-test 5.14.0-test 5.14.0-test
          70 70 70 MemTotal: 2097152 kB
          69,69,0,0
          2
          no such CPU
          v7195 gpuready
          no module
          no setting
          no device
          sdb  1073741824
  - expect:
      container:
        name: privileged
        log: |
          insmod base.ko
          insmod acme.ko
          Module acme base first_module 3 character special file
          rmmod: ERROR: Module acme is not currently loaded
          code 1
          LVM2_member
  - expect: {container: {name: devices, log: "/dev/gpu0 /dev/sdb\n"}}
  - expect: {file: {path: /sys/module/first_module/parameters/note, text: "it's $(here)\n"}}
  - expect: {file: {path: /sys/module/firmware_class/parameters/path, text: "/firmware\n"}}
