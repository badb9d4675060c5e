apiVersion: fauxlet/v1
kind: Scenario
description: >
  Without its /var/run/cdi mount the driver writes its specs inside its own container. Every call succeeds and the
  driver looks healthy, but the runtime cannot resolve the ID.
cluster:
  featureGates: {DRAConsumableCapacity: true}
steps:
  - install: cpu-driver
  - apply: manifests/two-cpus.yaml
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
      - apiVersion: v1
        kind: Pod
        metadata: {name: pinned}
        spec:
          resourceClaims: [{name: cpus, resourceClaimTemplateName: two-cpus}]
          containers: [{name: main, image: app, resources: {claims: [{name: cpus}]}}]
  - expect: {call: {method: NodePrepareResources, failed: false}}
  - expect:
      container:
        pod: pinned
        reason: CreateContainerError
        message: {$contains: unresolvable CDI devices dra.k8s.io/cpu=claim-}
  - expect: {file: {path: {$contains: /var/run/cdi/}}}
    count: 0
  - expect: {container: {name: dracpu, ready: true, log: {$contains: holds CPUs 0-1}}}
