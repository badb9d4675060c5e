apiVersion: fauxlet/v1
kind: Scenario
description: >
  A missing ConfigMap volume or hostPath directory holds a pod before its claim is prepared. A ConfigMap missing
  from env holds only its own container, after prepare.
allows: [{device-not-injected: pod default/needs-volume}] # only the time of its prepare matters
drivers:
  - {name: gpu.example.com, devices: 3}
steps:
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: for-volume}
        spec: {devices: {requests: [{name: one, exactly: {deviceClassName: gpu.example.com}}]}}
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: for-path}
        spec: {devices: {requests: [{name: one, exactly: {deviceClassName: gpu.example.com}}]}}
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: for-env}
        spec: {devices: {requests: [{name: one, exactly: {deviceClassName: gpu.example.com}}]}}
      - apiVersion: v1
        kind: Pod
        metadata: {name: needs-volume}
        spec:
          resourceClaims: [{name: gpu, resourceClaimName: for-volume}]
          volumes: [{name: conf, configMap: {name: tuning}}]
          containers: [{name: main, image: app, volumeMounts: [{name: conf, mountPath: /conf}]}]
      - apiVersion: v1
        kind: Pod
        metadata: {name: needs-path}
        spec:
          resourceClaims: [{name: gpu, resourceClaimName: for-path}]
          volumes: [{name: data, hostPath: {path: /var/lib/never-made, type: Directory}}]
          containers: [{name: main, image: app, volumeMounts: [{name: data, mountPath: /data}]}]
      - apiVersion: v1
        kind: Pod
        metadata: {name: needs-env}
        spec:
          resourceClaims: [{name: gpu, resourceClaimName: for-env}]
          volumes:
            - {name: made, hostPath: {path: /var/lib/scratch, type: DirectoryOrCreate}}
            - {name: unchecked, hostPath: {path: /var/lib/anything}}
          containers:
            - {name: main, image: app, envFrom: [{configMapRef: {name: tuning}}], resources: {claims: [{name: gpu}]}}
            - {name: mounter, image: app, volumeMounts: [{name: made, mountPath: /scratch}, {name: unchecked, mountPath: /any}]}
  - expect: {event: {about: pod/needs-volume, reason: FailedMount, message: {$contains: '"tuning" not found'}}}
  - expect: {event: {about: pod/needs-path, reason: FailedMount, message: {$contains: hostPath type check failed}}}
  - expect: {container: {name: mounter, state: running, mounts: {/scratch: /var/lib/scratch, /any: /var/lib/anything}}}
  - expect:
      container: {pod: needs-env, name: main, reason: CreateContainerConfigError, message: {$contains: '"tuning" not found'}, created: false}
  - expect: {container: {pod: needs-volume, reason: ContainerCreating, created: false}}
  - expect: {call: {method: NodePrepareResources, claims: [for-env]}}
    count: 1
  - expect: {call: {method: NodePrepareResources}}
    count: 1
    for: 2s
  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: tuning}, data: {BATCH: "64"}}
  - expect:
      container: {pod: needs-env, name: main, state: running, restarts: 0, env: {BATCH: "64"}, cdiDevices: {$length: 1}, mounts: {/scratch: null}}
  - expect: {container: {pod: needs-volume, state: running, mounts: {/conf: {$not: null}}}}
  - expect: {call: {method: NodePrepareResources}}
    count: 2
  - expect: {container: {pod: needs-path, reason: ContainerCreating, created: false}}
