# Pods with the rarer fields, their controllers, and storage.
apiVersion: v1
kind: Pod
metadata:
  name: annotated
  generateName: annotated-
  labels: {app: a, rev: b}
  annotations:
    controller.kubernetes.io/pod-deletion-cost: "5"
    container.apparmor.security.beta.kubernetes.io/main: localhost/mine
    container.seccomp.security.alpha.kubernetes.io/main: runtime/default
    seccomp.security.alpha.kubernetes.io/pod: localhost/a.json
    scheduler.alpha.kubernetes.io/tolerations: '[{"key": "a", "operator": "Exists"}]'
spec:
  nodeName: elsewhere
  restartPolicy: OnFailure
  automountServiceAccountToken: false
  enableServiceLinks: false
  setHostnameAsFQDN: true
  hostUsers: false
  dnsPolicy: None
  dnsConfig: {nameservers: [192.0.2.2, "2001:db8::2"], searches: [_a.example.com., .]}
  securityContext:
    runAsUser: 5
    seccompProfile: {type: Localhost, localhostProfile: a.json}
    sysctls: [{name: net.ipv4.tcp_syncookies, value: "1"}, {name: kernel/shmmax, value: "1"}]
  resourceClaims: [{name: gpu, resourceClaimTemplateName: gpu}]
  initContainers:
    - {name: init, image: app, resources: {limits: {cpu: "1"}}, ports: [{containerPort: 53, hostPort: 53, protocol: UDP}]}
    - name: side
      image: "app@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"
      restartPolicy: Always
      resizePolicy: [{resourceName: memory, restartPolicy: RestartContainer}]
      lifecycle: {preStop: {httpGet: {port: 80, host: peer}}}
      readinessProbe: {exec: {command: [sh]}, initialDelaySeconds: 1}
  containers:
    - name: main
      image: "app:latest"
      stdin: true
      tty: true
      terminationMessagePath: /end
      securityContext:
        procMount: Unmasked
        readOnlyRootFilesystem: true
        seccompProfile: {type: RuntimeDefault}
        appArmorProfile: {type: Localhost, localhostProfile: mine}
      resources: {limits: {example.com/gpu: "1", memory: 1Gi}}
      env:
        - {name: a.b, valueFrom: {configMapKeyRef: {name: settings, key: a}}}
        - {name: NOTE, valueFrom: {fieldRef: {fieldPath: "metadata.annotations['a']"}}}
        - {name: PAGES, valueFrom: {resourceFieldRef: {resource: limits.hugepages-2Mi, divisor: 1Mi}}}
      envFrom: [{secretRef: {name: keys, optional: true}}]
    - {name: other, image: app, lifecycle: {postStart: {tcpSocket: {port: 80}}}}
  affinity:
    podAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
        - weight: 5
          podAffinityTerm:
            topologyKey: zone
            labelSelector: {matchExpressions: [{key: app, operator: In, values: [a]}]}
            matchLabelKeys: [rev]
            mismatchLabelKeys: [team]
  topologySpreadConstraints:
    - {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway, nodeAffinityPolicy: Ignore, labelSelector: {matchLabels: {app: a}}, matchLabelKeys: [rev]}
status:
  phase: Running
  observedGeneration: 1
  qosClass: Burstable
  startTime: "2020-01-01T00:00:00Z"
  podIP: 192.0.2.9
  podIPs: [{ip: 192.0.2.9}, {ip: "2001:db8::9"}]
  hostIP: 192.0.2.1
  hostIPs: [{ip: 192.0.2.1}, {ip: "2001:db8::1"}]
  resourceClaimStatuses: [{name: gpu, resourceClaimName: annotated-gpu}]
  extendedResourceClaimStatus: {resourceClaimName: made, requestMappings: [{containerName: main, resourceName: example.com/gpu, requestName: r}]}
  initContainerStatuses:
    - {name: init, image: app, imageID: a, ready: true, restartCount: 0, state: {terminated: {exitCode: 0, reason: Completed}}}
    - {name: side, image: app, imageID: a, ready: true, restartCount: 0, state: {terminated: {exitCode: 0}}}
  containerStatuses:
    - name: main
      image: app
      imageID: a
      ready: true
      restartCount: 1
      state: {running: {startedAt: "2020-01-01T00:00:00Z"}}
      user: {linux: {uid: 5, gid: 5, supplementalGroups: [7]}}
      allocatedResources: {memory: 1Gi}
      resources: {limits: {memory: 1Gi}}
    - {name: other, image: app, imageID: a, ready: false, restartCount: 0, state: {terminated: {exitCode: 0}}}
---
apiVersion: v1
kind: Pod
metadata: {name: mirror, annotations: {kubernetes.io/config.mirror: a}}
spec:
  nodeName: elsewhere
  hostIPC: true
  securityContext: {appArmorProfile: {type: Unconfined}}
  containers: [{name: main, image: app, env: [{name: A, value: a}], volumeMounts: [{name: host, mountPath: /host}]}]
  volumes: [{name: host, hostPath: {path: /etc}}]
---
apiVersion: v1
kind: Pod
metadata: {name: windows}
spec:
  schedulerName: nobody
  os: {name: windows}
  hostNetwork: true
  securityContext: {runAsNonRoot: true, windowsOptions: {hostProcess: true, runAsUserName: 'NT AUTHORITY\SYSTEM'}}
  containers:
    - {name: main, image: app, securityContext: {windowsOptions: {hostProcess: true, gmsaCredentialSpecName: team, gmsaCredentialSpec: text}}}
    - {name: other, image: app}
---
apiVersion: v1
kind: PodTemplate
metadata: {name: vendors}
template:
  spec:
    containers: [{name: main, image: app}]
    volumes:
      - {name: a, awsElasticBlockStore: {volumeID: a, partition: 1}}
      - {name: b, gcePersistentDisk: {pdName: a, partition: 1}}
      - {name: c, azureDisk: {diskName: a, diskURI: "https://example.com/a", cachingMode: None, kind: Shared}}
      - {name: d, azureFile: {secretName: keys, shareName: a}}
      - {name: e, cephfs: {monitors: [a]}}
      - {name: f, cinder: {volumeID: a, secretRef: {name: keys}}}
      - {name: g, fc: {targetWWNs: [a], lun: 1}}
      - {name: h, flexVolume: {driver: example.com/a, options: {a: b}}}
      - {name: i, flocker: {datasetName: a}}
      - {name: j, gitRepo: {repository: a, directory: b}}
      - {name: k, glusterfs: {endpoints: a, path: b}}
      - {name: l, iscsi: {targetPortal: a, iqn: "iqn.2001-04.com.example:a", lun: 1, chapAuthSession: true, secretRef: {name: keys}, initiatorName: eui.0123456789abcdef}}
      - {name: m, photonPersistentDisk: {pdID: a}}
      - {name: "n", portworxVolume: {volumeID: a}}
      - {name: o, quobyte: {registry: "a:1,b:2", volume: a, tenant: a}}
      - {name: p, rbd: {monitors: [a], image: a}}
      - {name: q, scaleIO: {gateway: a, system: a, volumeName: a, secretRef: {name: keys}}}
      - {name: r, storageos: {volumeName: a, volumeNamespace: a, secretRef: {name: keys}}}
      - {name: s, vsphereVolume: {volumePath: a}}
      - {name: t, projected: {defaultMode: 256, sources: [{secret: {name: keys, items: [{key: a, path: a, mode: 256}]}}]}}
      - name: u
        ephemeral:
          volumeClaimTemplate:
            metadata: {labels: {app: a}, annotations: {example.com/note: text}}
            spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, dataSource: {kind: PersistentVolumeClaim, name: a}}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata: {name: web}
spec:
  replicas: 2
  minReadySeconds: 5
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}, annotations: {container.apparmor.security.beta.kubernetes.io/main: runtime/default}}
    spec: {securityContext: {appArmorProfile: {type: RuntimeDefault}}, containers: [{name: main, image: app}]}
status: {replicas: 2, fullyLabeledReplicas: 2, readyReplicas: 1, availableReplicas: 1, observedGeneration: 1, conditions: [{type: ReplicaFailure, status: "True"}]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  revisionHistoryLimit: 2
  strategy: {type: Recreate}
  selector: {matchExpressions: [{key: app, operator: Exists}]}
  template: {metadata: {labels: {app: web}}, spec: {containers: [{name: main, image: app}]}}
status: {replicas: 2, updatedReplicas: 2, readyReplicas: 1, availableReplicas: 1, unavailableReplicas: 1, collisionCount: 1, observedGeneration: 1}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: plain}
spec:
  updateStrategy: {type: OnDelete}
  selector: {matchLabels: {app: plain}}
  template: {metadata: {labels: {app: plain}}, spec: {containers: [{name: main, image: app}]}}
status: {currentNumberScheduled: 1, numberMisscheduled: 0, desiredNumberScheduled: 1, numberReady: 1, collisionCount: 1}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db}
spec:
  replicas: 2
  serviceName: db
  minReadySeconds: 5
  revisionHistoryLimit: 2
  podManagementPolicy: Parallel
  ordinals: {start: 1}
  updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 1, maxUnavailable: 2}}
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete, whenScaled: Retain}
  selector: {matchLabels: {app: db}}
  template:
    metadata: {labels: {app: db}}
    spec: {restartPolicy: Always, containers: [{name: main, image: app, volumeMounts: [{name: data, mountPath: /data}]}]}
  volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], storageClassName: lvm, resources: {requests: {storage: 1Gi}}}}]
status: {replicas: 2, readyReplicas: 1, currentReplicas: 1, updatedReplicas: 1, availableReplicas: 1, collisionCount: 1, currentRevision: a}
---
{apiVersion: apps/v1, kind: ControllerRevision, metadata: {name: db-1}, revision: 1, data: {spec: {a: b}}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: indexed}
spec:
  completionMode: Indexed
  completions: 6
  parallelism: 2
  backoffLimitPerIndex: 1
  template: {spec: {restartPolicy: Never, containers: [{name: main, image: app}]}}
status:
  startTime: "2020-01-01T00:00:00Z"
  active: 2
  ready: 1
  terminating: 1
  succeeded: 3
  failed: 1
  completedIndexes: 0-1,3
  failedIndexes: "2"
  uncountedTerminatedPods: {succeeded: [u1], failed: [u2]}
---
apiVersion: batch/v1
kind: Job
metadata: {name: done}
spec:
  completions: 1
  backoffLimit: 2
  podReplacementPolicy: TerminatingOrFailed
  template: {spec: {restartPolicy: OnFailure, nodeSelector: {zone: a}, containers: [{name: main, image: app}]}}
status:
  startTime: "2020-01-01T00:00:00Z"
  completionTime: "2020-01-02T00:00:00Z"
  succeeded: 1
  active: 0
  terminating: 0
  conditions: [{type: SuccessCriteriaMet, status: "True"}, {type: Complete, status: "True"}, {type: FailureTarget, status: "False"}]
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec:
  accessModes: [ReadWriteOnce, ReadOnlyMany]
  storageClassName: stored-growing
  volumeAttributesClassName: fast
  volumeMode: Block
  volumeName: data
  selector: {matchLabels: {app: db}}
  resources: {requests: {storage: 1Gi}, limits: {storage: 2Gi}}
  dataSource: {apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: old}
  dataSourceRef: {apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: old}
status:
  phase: Bound
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  allocatedResources: {storage: 2Gi}
  allocatedResourceStatuses: {storage: NodeResizePending}
  currentVolumeAttributesClassName: fast
  modifyVolumeStatus: {status: Pending, targetVolumeAttributesClassName: fast}
  conditions: [{type: Resizing, status: "True"}]
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: older, annotations: {volume.beta.kubernetes.io/storage-class: stored-growing}}
spec: {accessModes: [ReadWriteOncePod], resources: {requests: {storage: 1Gi}}, dataSource: {kind: PersistentVolumeClaim, name: data}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: data}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  storageClassName: stored-growing
  volumeAttributesClassName: fast
  volumeMode: Block
  mountOptions: [ro]
  persistentVolumeReclaimPolicy: Delete
  claimRef: {namespace: default, name: data}
  csi:
    driver: lvm.example.com
    volumeHandle: a
    volumeAttributes: {a: b}
    nodeStageSecretRef: {name: keys, namespace: default}
    nodePublishSecretRef: {name: keys, namespace: default}
    controllerExpandSecretRef: {name: keys, namespace: default}
status: {phase: Bound, reason: Broken}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: local}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  local: {path: /disks/a, fsType: ext4}
  nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [a]}]}]}}
---
{apiVersion: v1, kind: PersistentVolume, metadata: {name: host}, spec: {accessModes: [ReadWriteMany], capacity: {storage: 1Gi}, persistentVolumeReclaimPolicy: Recycle, hostPath: {path: /a, type: Directory}}}
---
{apiVersion: v1, kind: PersistentVolume, metadata: {name: iscsi}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, iscsi: {targetPortal: a, iqn: naa.0123456789abcdef0123456789abcdef, lun: 1, secretRef: {name: keys}}}}
---
{apiVersion: v1, kind: PersistentVolume, metadata: {name: gluster}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, glusterfs: {endpoints: a, path: b, endpointsNamespace: default}}}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: growing}
provisioner: lvm.example.com
allowVolumeExpansion: true
mountOptions: [ro]
parameters: {group: a}
allowedTopologies: [{matchLabelExpressions: [{key: zone, values: [a, b]}]}, {matchLabelExpressions: [{key: rack, values: [a]}]}]
---
{apiVersion: storage.k8s.io/v1, kind: VolumeAttributesClass, metadata: {name: fast}, driverName: lvm.example.com, parameters: {speed: high}}
---
apiVersion: storage.k8s.io/v1
kind: VolumeAttachment
metadata: {name: named}
spec: {attacher: lvm.example.com, nodeName: n1, source: {persistentVolumeName: data}}
status: {attached: true, attachmentMetadata: {a: b}, attachError: {message: text, errorCode: 5}, detachError: {message: text}}
---
apiVersion: storage.k8s.io/v1
kind: VolumeAttachment
metadata: {name: inline}
spec: {attacher: lvm.example.com, nodeName: n1, source: {inlineVolumeSpec: {accessModes: [ReadWriteOnce], csi: {driver: lvm.example.com, volumeHandle: a}}}}
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata: {name: elsewhere}
spec: {drivers: [{name: lvm.example.com, nodeID: n1, topologyKeys: [example.com/node], allocatable: {count: 5}}]}
---
{apiVersion: storage.k8s.io/v1, kind: CSIStorageCapacity, metadata: {name: n1}, storageClassName: stored-growing, capacity: 5Gi, maximumVolumeSize: 1Gi, nodeTopology: {matchLabels: {zone: a}}}
