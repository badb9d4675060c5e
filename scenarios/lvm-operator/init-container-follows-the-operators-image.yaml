apiVersion: fauxlet/v1
kind: Scenario
description: >
  After an upgrade of the operator, the init container and vg-manager have its new image, and the CSI images follow
  its variables.
cluster:
  nodes: [{name: n1, disks: [{name: sdb}]}]
steps:
  - install: lvm-operator
  - apply: manifests/one-class.yaml
  - expect: {object: {kind: LVMCluster, status: {ready: true}}}
  - patch:
      kind: Deployment
      metadata: {name: lvm-operator, namespace: lvm-operator-system}
      spec:
        template:
          spec:
            containers:
              - name: manager
                image: fauxlet/lvm-operator:0.2
                env: [{name: TOPOLVM_CSI_IMAGE, value: "topolvm:next"}, {name: CSI_REGISTRAR_IMAGE, value: ""}]
    type: strategic
  - expect:
      object:
        kind: Pod
        spec:
          initContainers: [{name: file-checker, image: "fauxlet/lvm-operator:0.2"}]
          containers:
            - {name: lvmd, image: "topolvm:next"}
            - {name: topolvm-node, image: "topolvm:next"}
            - {name: csi-registrar, image: "k8s.gcr.io/sig-storage/csi-node-driver-registrar:v2.3.0"}
            - {name: liveness-probe}
  - expect: {object: {kind: Pod, spec: {containers: [{name: vg-manager, image: "fauxlet/lvm-operator:0.2"}]}}}
  - expect: {object: {kind: LVMCluster, status: {ready: true}}}
