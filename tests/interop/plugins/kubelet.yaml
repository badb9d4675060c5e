apiVersion: fauxlet/v1
kind: Scenario
description: A device plugin, a v1beta1 DRA driver and a monitoring agent in Go work with the kubelet, and with its next life.
cluster:
  kubernetes: "1.36"
  nodes:
    - name: n1
      files:
        /opt/firmware/version: "7"
        /etc/cdi/gpu.yaml: |
          {cdiVersion: 0.5.0, kind: example.com/gpu, devices: [{name: "0", containerEdits: {env: [GPU=0]}}]}
programs: {shell: {host: true}}
steps:
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: plugins}
      spec:
        volumes: &volumes [{name: kubelet, hostPath: {path: /var/lib/kubelet}}]
        containers:
          - &plugin {name: fpga, image: plugins, args: [fpga], volumeMounts: [{name: kubelet, mountPath: /var/lib/kubelet}]}
          - {<<: *plugin, name: gpu, args: [gpu]}
  - expect: {container: {name: gpu, log: {$contains: "registered: true"}}}
  - apply:
      - {apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: gpu}}
      - apiVersion: resource.k8s.io/v1
        kind: ResourceSlice
        metadata: {name: gpus}
        spec: {driver: gpu.example.com, nodeName: n1, pool: {name: n1, generation: 1, resourceSliceCount: 1}, devices: [{name: gpu-0}]}
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: gpu}
        spec: {devices: {requests: [{name: one, exactly: {deviceClassName: gpu}}]}}
      - apiVersion: v1
        kind: Pod
        metadata: {name: user}
        spec:
          resourceClaims: [{name: gpu, resourceClaimName: gpu}]
          containers:
            - name: main
              image: shell
              command: [sh, -c, 'test -c /dev/fpga && echo "$GPU $FPGAS `cat /firmware/version`"; trap exit TERM; sleep 9999 & wait']
              resources: {claims: [{name: gpu}], limits: {example.com/fpga: 2}}
  - expect: {container: {pod: user, log: {$contains: "0 b,c 7"}}}
  - expect: {container: {name: fpga, log: {$contains: "reset [b c]"}}}
  - expect:
      object:
        kind: Pod
        status: {containerStatuses: [{allocatedResourcesStatus: [{resources: [{health: Healthy}]}, {resources: [{health: Healthy}, {health: Healthy}]}]}]}

  - stop: kubelet/n1
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: latecomer}
      spec: {resourceClaims: [{name: gpu, resourceClaimName: gpu}], containers: [{name: main, image: app}]}
  - expect: {object: {kind: Pod, metadata: {name: latecomer}, spec: {nodeName: n1}}}
  - start: kubelet/n1
  - expect: {container: {pod: latecomer, state: running}}
  - expect: {event: {reason: FailedPrepareDynamicResources}}
    count: 0
  - node: {name: n1, files: {/var/lib/kubelet/faults/gpu-0: too hot, /var/lib/kubelet/faults/c: ""}}
  - expect:
      object:
        kind: Pod
        status:
          containerStatuses:
            - allocatedResourcesStatus:
                - {name: "claim:gpu", resources: [{resourceID: example.com/gpu=0, health: Unhealthy, message: too hot}]}
                - {name: example.com/fpga, resources: [{resourceID: b, health: Healthy}, {resourceID: c, health: Unhealthy}]}

  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: monitor}
      spec: {restartPolicy: Never, volumes: *volumes, containers: [{<<: *plugin, name: monitor, args: [monitor]}]}
  - expect:
      container:
        name: monitor
        exitCode: 0
        log:
          $contains: |-
            allocatable example.com/fpga [a]
            allocatable example.com/fpga [b]
            4 pods
            user has example.com/fpga [b]
            user has example.com/fpga [c]
            user has default/gpu: gpu.example.com n1 gpu-0 example.com/gpu=0
            rpc error: code = Unknown desc = pod nobody in namespace default not found

  - delete: pod/user
  - delete: pod/latecomer
  - expect: {call: {method: NodeUnprepareResources, claims: [gpu], failed: false}}
  - expect: {container: {pod: plugins, restarts: 0}}
    count: 2
