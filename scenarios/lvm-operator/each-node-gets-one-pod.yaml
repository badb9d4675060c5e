apiVersion: fauxlet/v1
kind: Scenario
description: >
  One class on three nodes gives each a pod with the CSI containers and their volumes. Later passes, and a restart of
  the operator, change no generation.
cluster:
  nodes:
    - {name: node, count: 3, disks: [{name: sdb}]}
always:
  - {object: {kind: DaemonSet, metadata: {generation: {$not: 1}}}, count: 0}
steps:
  - install: lvm-operator
  - apply: manifests/one-class.yaml
  - expect: {object: {kind: LVMCluster, status: {ready: true}}}
  - expect: {daemonSet: {name: topolvm-node, nodes: [node-1, node-2, node-3], ready: 3}}
  - expect:
      object:
        kind: DaemonSet
        metadata: {name: topolvm-node, ownerReferences: [{kind: LVMCluster, name: main, controller: true}]}
        spec:
          template:
            spec:
              hostPID: true
              serviceAccountName: topolvm-node
              affinity: null
              initContainers: [{name: file-checker, image: "fauxlet/lvm-operator:0.1"}]
              containers:
                $ordered:
                  - {name: lvmd, image: "quay.io/topolvm/topolvm:0.10.3", securityContext: {privileged: true}}
                  - {name: topolvm-node, securityContext: {privileged: true}, ports: [{containerPort: 9808}]}
                  - {name: csi-registrar, securityContext: null}
                  - {name: liveness-probe, securityContext: null}
              volumes:
                $ordered:
                  - {name: registration-dir, hostPath: {type: Directory}}
                  - {name: node-plugin-dir, hostPath: {type: DirectoryOrCreate}}
                  - {name: csi-plugin-dir, hostPath: {type: DirectoryOrCreate}}
                  - {name: pod-volumes-dir, hostPath: {type: DirectoryOrCreate}}
                  - {name: lvmd-config-dir, hostPath: {path: /etc/topolvm, type: Directory}}
                  - {name: lvmd-socket-dir, emptyDir: {medium: Memory}}
  - expect:
      object: {kind: CSIDriver, metadata: {name: topolvm.cybozu.com}, spec: {attachRequired: false}}
  - expect:
      object:
        kind: StorageClass
        metadata: {name: topolvm-vg1}
        volumeBindingMode: WaitForFirstConsumer
        parameters: {topolvm.cybozu.com/device-class: vg1, csi.storage.k8s.io/fstype: xfs}
  - crash: lvm-operator
  - wait: 2m
  - expect: {object: {kind: LVMCluster, status: {ready: true}}}
