apiVersion: fauxlet/v1
kind: Scenario
description: A quota counts what was there before it, and charges an update for what it adds. A scope takes only its own pods.
steps:
  - apply:
      - {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {type: NodePort, ports: [{name: a, port: 80}]}}
      - {apiVersion: v1, kind: Pod, metadata: {name: frugal}, spec: {containers: [{name: main, image: app}]}}
      - apiVersion: v1
        kind: ResourceQuota
        metadata: {name: team}
        spec: {hard: {services.nodeports: "1", count/jobs.batch: "0", fast.storageclass.storage.k8s.io/requests.storage: 1Gi}}
      - {apiVersion: v1, kind: ResourceQuota, metadata: {name: frugal}, spec: {hard: {pods: "1"}, scopes: [BestEffort]}}
  - expect: {object: {kind: ResourceQuota, metadata: {name: team}, status: {used: {services.nodeports: "1", count/jobs.batch: "0"}}}}
  - expect: {object: {kind: ResourceQuota, metadata: {name: frugal}, status: {used: {pods: "1"}}}}
  - patch: {kind: Service, metadata: {name: web}, spec: {ports: [{name: a, port: 80}, {name: b, port: 81}]}}
    refused: {code: 403, message: {$contains: "requested: services.nodeports=1, used: services.nodeports=1, limited: services.nodeports=1"}}
  - apply: {apiVersion: batch/v1, kind: Job, metadata: {name: a}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: app}]}}}}
    refused: {code: 403, message: {$contains: "exceeded quota: team, requested: count/jobs.batch=1"}}
  - apply: {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: a}, spec: {storageClassName: fast, accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}}
    refused: {code: 403, message: {$contains: "requested: fast.storageclass.storage.k8s.io/requests.storage=2Gi"}}
  - apply: {apiVersion: v1, kind: Pod, metadata: {name: second}, spec: {containers: [{name: main, image: app}]}}
    refused: {code: 403, message: {$contains: "exceeded quota: frugal"}}
  - apply: {apiVersion: v1, kind: Pod, metadata: {name: third}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 10m}}}]}}
