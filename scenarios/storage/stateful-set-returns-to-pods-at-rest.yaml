apiVersion: fauxlet/v1
kind: Scenario
description: >
  Pods that have long been ready are not forgotten: the set restores the owner of a claim, moves to other ordinals, and
  replaces only as many of the highest as may be unavailable.
cluster: {kubernetes: "1.37"}
csiDrivers: [{name: disk.example.com}]
# In the middle of a rollout, a controller whose cache lacks the current revision takes the new one for it.
chaos: false
steps:
  - apply:
      apiVersion: apps/v1
      kind: StatefulSet
      metadata: {name: db}
      spec:
        replicas: 4
        podManagementPolicy: Parallel
        updateStrategy: {rollingUpdate: {maxUnavailable: 2}}
        persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}
        selector: {matchLabels: {app: db}}
        template:
          metadata: {labels: {app: db}}
          spec: {containers: [{name: main, image: app}]}
        volumeClaimTemplates:
          - metadata: {name: data}
            spec: {storageClassName: disk.example.com, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
  - expect: {object: {kind: StatefulSet, status: {readyReplicas: 4}}}
  - patch: {kind: PersistentVolumeClaim, metadata: {name: data-db-1, ownerReferences: null}}
  - wait: 1s
  - patch: {kind: StatefulSet, metadata: {name: db, labels: {touched: "yes"}}}
  - expect: {object: {kind: PersistentVolumeClaim, metadata: {name: data-db-1, ownerReferences: [{name: db}]}}}

  - patch: {kind: StatefulSet, metadata: {name: db}, spec: {ordinals: {start: 2}}}
  - {expect: {object: {kind: Pod, metadata: {name: {$matches: "^db-[01]$"}}}}, count: 0}
  - {expect: {container: {ready: true}}, count: 4}

  - patch: {kind: StatefulSet, metadata: {name: db}, spec: {template: {spec: {readinessGates: [{conditionType: example.com/never}]}}}}
  - {expect: {object: {kind: Pod, metadata: {name: {$matches: "^db-[45]$"}}, spec: {readinessGates: {$length: 1}}}}, count: 2}
  - expect: {object: {kind: StatefulSet, status: {replicas: 4, readyReplicas: 2, currentReplicas: 2, updatedReplicas: 2}}}
    for: 10s
