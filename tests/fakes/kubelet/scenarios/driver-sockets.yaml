apiVersion: fauxlet/v1
kind: Scenario
description: >
  Of two instances of a driver the newer is called, and the older again once the newer has died. Slices are wiped
  only when none answers, even though their socket files stay.
programs: {driver: {builtin: noting-driver}}
steps:
  - apply:
      - {apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: any}, spec: {}}
      - apiVersion: resource.k8s.io/v1
        kind: ResourceSlice
        metadata: {name: by-hand}
        spec: {driver: gpu.example.com, nodeName: n1, pool: {name: n1, generation: 1, resourceSliceCount: 1}, devices: [{name: a}, {name: b}]}
      - {apiVersion: resource.k8s.io/v1, kind: ResourceClaim, metadata: {name: one}, spec: &any {devices: {requests: [{name: r, exactly: {deviceClassName: any}}]}}}
      - {apiVersion: resource.k8s.io/v1, kind: ResourceClaim, metadata: {name: two}, spec: *any}
      - apiVersion: v1
        kind: Pod
        metadata: {name: old}
        spec: &driver
          volumes:
            - {name: host, hostPath: {path: /srv, type: DirectoryOrCreate}}
            - {name: registry, hostPath: {path: /var/lib/kubelet/plugins_registry, type: Directory}}
          containers: [{name: main, image: driver, volumeMounts: [{name: host, mountPath: /host}, {name: registry, mountPath: /registry}]}]
  - wait: 2s
  - apply: {apiVersion: v1, kind: Pod, metadata: {name: new}, spec: *driver}
  - wait: 2s
  - apply: {apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {resourceClaims: [{name: c, resourceClaimName: one}], containers: [{name: main, image: app}]}}
  - expect: {container: {pod: a, state: running}}
  - delete: pod/new
  - wait: 1m
  - apply: {apiVersion: v1, kind: Pod, metadata: {name: b}, spec: {resourceClaims: [{name: c, resourceClaimName: two}], containers: [{name: main, image: app}]}}
  - expect: {file: {path: /srv/notes, text: new prepares one;old prepares two;}}
    within: 2s
  - delete: pod/old
  - expect: {object: {kind: ResourceSlice}}
    for: 25s
  - expect: {object: {kind: ResourceSlice}}
    count: 0
    within: 10s
