apiVersion: fauxlet/v1
kind: Scenario
description: >
  Pods that are created together with their claim cause one prepare, and one unprepare when they go together. A pod
  that is deleted during a slow prepare stays until the driver has answered, and its claim is then unprepared.
drivers:
  - {name: gpu.example.com, devices: 1}
steps:
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: gpu}
        spec: {devices: {requests: [{name: one, exactly: {deviceClassName: gpu.example.com}}]}}
      - apiVersion: v1
        kind: Pod
        metadata: {name: left}
        spec: &uses-gpu
          resourceClaims: [{name: gpu, resourceClaimName: gpu}]
          volumes:
            - {name: tmp, hostPath: {path: /tmp, type: Directory}}
            - {name: sink, hostPath: {path: /dev/null, type: CharDevice}}
          containers:
            - name: main
              image: app
              resources: {claims: [{name: gpu}]}
              volumeMounts: [{name: tmp, mountPath: /tmp}, {name: sink, mountPath: /sink}]
      - {apiVersion: v1, kind: Pod, metadata: {name: right}, spec: *uses-gpu}
  - expect: {container: {state: running, cdiDevices: [gpu.example.com/device=dev-0]}}
    count: 2
  - expect: {call: {method: NodePrepareResources}}
    count: 1
    within: 1s
  - delete: pod/left
  - delete: pod/right
  - expect: {object: {kind: Pod}}
    count: 0
  - expect: {call: {method: NodeUnprepareResources}}
    count: 1
    within: 1s
  - fault: {driver: gpu.example.com, method: NodePrepareResources, delay: 8s}
  - apply: {apiVersion: v1, kind: Pod, metadata: {name: impatient}, spec: *uses-gpu}
  - expect: {call: {method: NodePrepareResources}}
    count: 2
  - delete: pod/impatient
  - expect: {object: {kind: Pod, metadata: {name: impatient}, status: {phase: Pending}}}
    for: 4s
  - expect: {object: {kind: Pod}}
    count: 0
  - expect: {call: {method: NodeUnprepareResources}}
    count: 2
    within: 1s
