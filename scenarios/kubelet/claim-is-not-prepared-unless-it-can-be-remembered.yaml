apiVersion: fauxlet/v1
kind: Scenario
description: A kubelet that cannot write its checkpoint calls no driver, since a crash would then leak the device.
drivers:
  - {name: gpu.example.com, devices: 1}
steps:
  - fault: {write: /var/lib/kubelet/dra_manager_state*, error: no space left on device}
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: gpu}
        spec: {devices: {requests: [{name: one, exactly: {deviceClassName: gpu.example.com}}]}}
      - apiVersion: v1
        kind: Pod
        metadata: {name: trainer}
        spec:
          resourceClaims: [{name: gpu, resourceClaimName: gpu}]
          containers: [{name: main, image: app, resources: {claims: [{name: gpu}]}}]
  - expect: {event: {about: pod/trainer, reason: FailedPrepareDynamicResources, message: {$contains: no space left}}}
  - expect: {call: {driver: gpu.example.com}}
    count: 0
  - fault: {write: /var/lib/kubelet/dra_manager_state*, clear: true}
  - expect: {container: {pod: trainer, state: running, cdiDevices: [gpu.example.com/device=dev-0]}}
