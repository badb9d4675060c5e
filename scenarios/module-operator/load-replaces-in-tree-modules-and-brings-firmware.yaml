apiVersion: fauxlet/v1
kind: Scenario
name: load-replaces-in-tree-modules-and-brings-firmware
description: >-
  The worker removes those in-tree modules that the kernel has, and copies the image's firmware to the node.
cluster:
  nodes:
    - name: n1
      files:
        /lib/modules/6.1.0/kernel/drivers/old-acme.ko.xz: ""
        /proc/modules: "old_acme 16384 0 - Live 0x0\n"
# A step stands in for the copy of the firmware, and a new worker after a reboot does not get it.
chaos: {ignore: [{kind: File, name: "*/gpu.bin"}]}
steps:
  - install: module-operator
  - fault: {api: module-operator, verb: create, resource: nodemodulesconfigs, error: not yet}
  - apply:
      apiVersion: kmm.sigs.x-k8s.io/v1beta1
      kind: Module
      metadata: {name: acme}
      spec:
        selector: {}
        moduleLoader:
          container:
            imagePullPolicy: Always
            inTreeModulesToRemove: [old_acme, not_in_this_kernel]
            modprobe: {moduleName: acme, firmwarePath: /firmware}
            kernelMappings: [{regexp: ".*", containerImage: "example.com/acme:1"}]
  - expect: {object: {kind: ModuleImagesConfig, status: {imagesStates: [{status: Exists}]}}}
  - name: hold the worker at its init container
    fault: {image: "example.com/acme:1", error: not yet}
  - fault: {api: module-operator, resource: nodemodulesconfigs, clear: true}
  - expect: {container: {name: image-extractor, reason: {$anyOf: [ErrImagePull, ImagePullBackOff]}}}
  - name: an inert image has no files, so this stands in for its copy
    node:
      name: n1
      files:
        "/var/lib/kubelet/pods/${{ pod/kmm-worker-n1-acme .metadata.uid }}/volumes/kubernetes.io~empty-dir/tmp/firmware/acme/gpu.bin": blob
  - fault: {image: "example.com/acme:1", clear: true}
  - expect: {file: {path: /lib/firmware/acme/gpu.bin, text: blob}}
  - expect: {file: {path: /proc/modules, text: {$matches: '^acme .*\n$'}}}
