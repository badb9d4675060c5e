apiVersion: fauxlet/v1
kind: Scenario
description: A disk without a signature is not taken while it is mounted, bind-mounted, swapped to or beneath a loop device.
cluster:
  nodes:
    - name: n1
      disks: [{name: sdb}, {name: sdc}, {name: sdd}, {name: sde}, {name: sdf}]
      files:
        /proc/1/mountinfo: |
          30 1 0:40 / /data rw shared:1 - fuseblk /dev/sdb rw
          31 1 0:5 /sdc /var/lib/kubelet/plugins/kubernetes.io/local-volume/volumeDevices/pv/1 rw - devtmpfs udev rw
        /proc/swaps: "Filename\tType\tSize\n/dev/sdd   partition\t1024\n"
        /sys/block/loop0/loop/backing_file: /dev/sde
steps:
  - install: lvm-operator
  - apply:
      apiVersion: lvm.topolvm.io/v1alpha1
      kind: LVMCluster
      metadata: {name: storage}
      spec: {deviceClasses: [{name: vg1}]}
  - expect: {object: {kind: LVMVolumeGroupNodeStatus, spec: {nodeStatus: [{name: vg1, devices: [/dev/sdf]}]}}}
    for: 3m
  - node: {name: n1, files: {/proc/1/mountinfo: ""}}
  - expect: {object: {kind: LVMVolumeGroupNodeStatus, spec: {nodeStatus: [{devices: [/dev/sdb, /dev/sdc, /dev/sdf]}]}}}
