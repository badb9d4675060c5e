apiVersion: fauxlet/v1
kind: Scenario
description: >
  A StatefulSet's pod has a fixed name, host name and labels, which are restored. It comes back to the same claim, and
  the claims go with the set once its policy says so.
steps:
  - apply: {apiVersion: v1, kind: PersistentVolume, metadata: {name: disk}, spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], hostPath: {path: /run/disk}}}
  - apply:
      apiVersion: apps/v1
      kind: StatefulSet
      metadata: {name: db}
      spec:
        serviceName: peers
        selector: {matchLabels: {app: db}}
        template:
          metadata: {labels: {app: db}}
          spec: {containers: [{name: main, image: app, volumeMounts: [{name: data, mountPath: /data}]}]}
        volumeClaimTemplates:
          - metadata: {name: data}
            spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
  - expect: {container: {pod: db-0, ready: true, mounts: {/data: /run/disk}}}
  - expect:
      object:
        kind: Pod
        metadata: {name: db-0, labels: {statefulset.kubernetes.io/pod-name: db-0, apps.kubernetes.io/pod-index: "0"}}
        spec: {hostname: db-0, subdomain: peers}
  - expect: {event: {about: statefulset/db, message: create Claim data-db-0 Pod db-0 in StatefulSet db success}}
  - patch: {kind: Pod, metadata: {name: db-0, labels: {statefulset.kubernetes.io/pod-name: null, first: "yes"}}}
  - expect: {event: {about: statefulset/db, reason: SuccessfulUpdate, message: update Pod db-0 in StatefulSet db successful}}
  - expect: {container: {pod: db-0, labels: {statefulset.kubernetes.io/pod-name: db-0}}}
  - delete: pod/db-0
  - expect: {container: {pod: db-0, labels: {first: null}, ready: true, mounts: {/data: /run/disk}}}
  - patch: {kind: StatefulSet, metadata: {name: db}, spec: {persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}}}
  - expect: {object: {kind: PersistentVolumeClaim, metadata: {ownerReferences: [{kind: StatefulSet, name: db, controller: true}]}}}
  - delete: statefulset/db
  - expect: {object: {kind: PersistentVolume, status: {phase: Released}}}
