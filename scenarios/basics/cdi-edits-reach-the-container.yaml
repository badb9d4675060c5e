apiVersion: fauxlet/v1
kind: Scenario
description: What a driver writes into its CDI spec becomes the container's variables, mounts and device nodes.
cluster: {nodes: [{name: n1, files: {/opt/gpu/lib/libgpu.so: ""}}]}
drivers:
  - name: gpu.example.com
    devices: 1
    edits:
      env: ["GPU={device}"]
      mounts: [{hostPath: /opt/gpu/lib, containerPath: /usr/lib/gpu, options: [ro, bind]}]
      deviceNodes: [{path: "/dev/{device}", type: c, major: 240, minor: 0}]
steps:
  - apply: manifests/trainer.yaml
  - expect:
      container:
        name: main
        state: running
        env: {GPU: dev-0}
        mounts: {/usr/lib/gpu: /opt/gpu/lib}
        deviceNodes: [/dev/dev-0]
  - expect: {container: {name: logger, state: running, env: {GPU: null}}}
  - expect: {file: {node: n1, path: {$contains: /var/run/cdi/}, data: {kind: gpu.example.com/device}}}
