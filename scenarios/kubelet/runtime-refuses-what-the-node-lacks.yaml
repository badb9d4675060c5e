apiVersion: fauxlet/v1
kind: Scenario
description: A container does not start if a CDI mount has no source, is no bind and has no type, or if a hook is not on the node.
cluster: {nodes: [{name: n1, files: {/opt/gpu/lib/libgpu.so: ""}}]}
drivers:
  - {name: source.example.com, devices: 1, edits: {mounts: [{hostPath: /opt/absent, containerPath: /lib/gpu, options: [ro, bind]}]}}
  - {name: bind.example.com, devices: 1, edits: {mounts: [{hostPath: /opt/gpu/lib, containerPath: /lib/gpu, options: [ro]}]}}
  - {name: hook.example.com, devices: 1, edits: {hooks: [{hookName: createContainer, path: /usr/bin/gpu-hook}]}}
  - name: sound.example.com
    devices: 1
    edits:
      mounts:
        - {hostPath: /opt/gpu/lib, containerPath: /lib/gpu, options: [rbind]}
        - {hostPath: tmpfs, containerPath: /scratch, type: tmpfs}
      hooks: [{hookName: createContainer, path: /bin/true}]
steps:
  - apply:
      - &claim {apiVersion: resource.k8s.io/v1, kind: ResourceClaim, metadata: {name: source}, spec: {devices: {requests: [{name: one, exactly: {deviceClassName: source.example.com}}]}}}
      - {<<: *claim, metadata: {name: bind}, spec: {devices: {requests: [{name: one, exactly: {deviceClassName: bind.example.com}}]}}}
      - {<<: *claim, metadata: {name: hook}, spec: {devices: {requests: [{name: one, exactly: {deviceClassName: hook.example.com}}]}}}
      - {<<: *claim, metadata: {name: sound}, spec: {devices: {requests: [{name: one, exactly: {deviceClassName: sound.example.com}}]}}}
      - apiVersion: v1
        kind: Pod
        metadata: {name: user}
        spec:
          restartPolicy: Never
          resourceClaims:
            - {name: source, resourceClaimName: source}
            - {name: bind, resourceClaimName: bind}
            - {name: hook, resourceClaimName: hook}
            - {name: sound, resourceClaimName: sound}
          containers:
            - {name: source, image: app, resources: {claims: [{name: source}]}}
            - {name: bind, image: app, resources: {claims: [{name: bind}]}}
            - {name: hook, image: app, resources: {claims: [{name: hook}]}}
            - {name: sound, image: app, resources: {claims: [{name: sound}]}}
  - expect: {container: {name: source, reason: StartError, message: {$contains: '"/opt/absent" to rootfs at "/lib/gpu": no such file'}}}
  - expect: {container: {name: bind, reason: StartError, message: {$contains: no such device}}}
  - expect: {container: {name: hook, reason: StartError, message: {$contains: "createContainer hook #0: fork/exec /usr/bin/gpu-hook: no such file"}}}
  - expect: {container: {name: sound, state: running}}
