apiVersion: fauxlet/v1
kind: Scenario
name: gauges-follow-the-modules
description: >-
  The gauges count what exists now: no series outlives its Module.
cluster:
  nodes: [{name: n1, labels: {acme: present}}]
steps:
  - install: module-operator
  - apply:
      apiVersion: kmm.sigs.x-k8s.io/v1beta1
      kind: Module
      metadata: {name: raw}
      spec:
        selector: {acme: present}
        moduleLoader:
          container:
            modprobe: {rawArgs: {load: [-a, one, two], unload: [-r, one, two]}}
            kernelMappings: [{regexp: ".*", containerImage: "example.com/raw:1", build: {dockerfileConfigMap: {name: raw}}}]
  - apply: manifests/loader.yaml
  - patch: {kind: Module, metadata: {name: acme}, spec: {moduleLoader: {container: {modprobe: {args: {load: [-f, -q]}}}}}}
  - expect: {file: {path: /proc/modules, text: {$matches: 'two .*\none '}}}
  - expect: {metric: {name: kmm_module_num, value: 2}}
  - expect: {metric: {name: kmm_in_cluster_build_num, value: 1}}
  - expect: {metric: {name: kmm_modprobe_args, labels: {name: acme, modprobeArgs: "-f,-q"}, value: 1}}
  - expect: {metric: {name: kmm_modprobe_raw_args, labels: {name: raw, modprobeRawArgs: "-a,one,two"}, value: 1}}
  - delete: module/raw
  - delete: module/acme
  - expect: {metric: {name: kmm_module_num, value: 0}}
  - {expect: {metric: {name: {$contains: modprobe}}}, count: 0}
  - expect: {file: {node: n1, path: /proc/modules, text: ""}}
