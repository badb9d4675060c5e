apiVersion: fauxlet/v1
kind: Scenario
name: driver-without-cdi-mount-broken
description: >
  The driver's DaemonSet lacks the mount of /var/run/cdi, so its specs stay inside its own container. Every call
  succeeds and the driver looks healthy.
steps:
  - install: cpu-driver
    args: [--cpu-device-mode=individual]
  - patch:
      kind: DaemonSet
      metadata: {name: dracpu, namespace: kube-system}
      spec:
        template:
          spec:
            containers: [{name: dracpu, volumeMounts: [{mountPath: /var/run/cdi, $patch: delete}]}]
    type: strategic
  - expect: {container: {name: dracpu, ready: true, mounts: {/var/run/cdi: null}}}
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: cpus}
        spec: {devices: {requests: [{name: cpus, exactly: {deviceClassName: dra.cpu}}]}}
      - apiVersion: v1
        kind: Pod
        metadata: {name: pinned}
        spec:
          resourceClaims: [{name: cpus, resourceClaimName: cpus}]
          containers: [{name: main, image: app, resources: {claims: [{name: cpus}]}}]
  - expect: {call: {method: NodePrepareResources, failed: false}}
  - expect: {container: {pod: pinned, reason: CreateContainerError, message: {$contains: unresolvable CDI devices}}}
