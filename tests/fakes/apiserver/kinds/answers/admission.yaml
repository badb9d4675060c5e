# Answers of Kubernetes 1.34.3; answers_test.cpp describes the format.
object: {apiVersion: v1, kind: Pod, metadata: {name: a, namespace: default}, spec: {containers: [{name: c, image: 'tool:1'}]}}
gains: {metadata.generation: 1, spec.containers.0.imagePullPolicy: IfNotPresent, spec.containers.0.resources: {},
  spec.containers.0.terminationMessagePath: /dev/termination-log, spec.containers.0.terminationMessagePolicy: File,
  spec.containers.0.volumeMounts: [{name: kube-api-access-*, readOnly: true, mountPath: /var/run/secrets/kubernetes.io/serviceaccount}],
  spec.dnsPolicy: ClusterFirst, spec.enableServiceLinks: true, spec.preemptionPolicy: PreemptLowerPriority,
  spec.priority: 0, spec.restartPolicy: Always, spec.schedulerName: default-scheduler, spec.securityContext: {},
  spec.serviceAccount: default, spec.serviceAccountName: default, spec.terminationGracePeriodSeconds: 30,
  spec.tolerations: [{key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 300},
    {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 300}],
  spec.volumes: [{name: kube-api-access-*, projected: {sources: [{serviceAccountToken: {expirationSeconds: 3607,
              path: token}}, {configMap: {name: kube-root-ca.crt, items: [{key: ca.crt, path: ca.crt}]}},
          {downwardAPI: {items: [{path: namespace, fieldRef: {apiVersion: v1, fieldPath: metadata.namespace}}]}}],
        defaultMode: 420}}], status: {phase: Pending, qosClass: BestEffort}}
cases:
  - case: missing namespace
    set: {metadata.namespace: absent}
    refused: 404 namespaces "absent" not found
  - case: account with pull secrets and no token
    set: {spec.serviceAccountName: puller}
    gains: {spec.containers.0.volumeMounts: null, spec.imagePullSecrets: [{name: registry}], spec.serviceAccount: puller,
      spec.volumes: null}
  - case: pod that wants the token anyway
    set: {spec.serviceAccountName: puller, spec.automountServiceAccountToken: true, spec.imagePullSecrets: [
        {name: own}]}
    gains: {spec.serviceAccount: puller}
  - case: token path already mounted
    set: {spec.volumes: [{name: v}], spec.containers.0.volumeMounts: [{name: v, mountPath: /var/run/secrets/kubernetes.io/serviceaccount}]}
    gains: {spec.volumes.0.emptyDir: {}}
  - case: missing account
    set: {spec.serviceAccountName: absent}
    refused: '403 pods "a" is forbidden: error looking up service account default/absent: serviceaccount "absent"
        not found'
  - case: tolerates everything
    set: {spec.tolerations: [{operator: Exists}]}
    gains: {}
  - case: tolerates one failure
    set: {spec.tolerations: [{key: node.kubernetes.io/unreachable, operator: Exists}]}
    gains: {spec.tolerations.1: {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 300}}
  - case: system priority
    set: {spec.priorityClassName: system-cluster-critical}
    gains: {spec.priority: 2000000000}
  - case: priority by hand
    set: {spec.priority: 7}
    refused: '403 pods "a" is forbidden: the integer value of priority (7) must not be provided in pod spec; priority
        admission controller computed 0 from the given PriorityClass name'
  - case: preemption by hand
    set: {spec.preemptionPolicy: Never}
    refused: '403 pods "a" is forbidden: the string value of PreemptionPolicy (Never) must not be provided in pod
        spec; priority admission controller computed PreemptLowerPriority from the given PriorityClass name'
  - case: missing priority class
    set: {spec.priorityClassName: absent}
    refused: '403 pods "a" is forbidden: no PriorityClass with name absent was found'
  - case: missing runtime class
    set: {spec.runtimeClassName: absent}
    refused: '403 pods "a" is forbidden: pod rejected: RuntimeClass "absent" not found'
  - case: overhead by hand
    set: {spec.overhead: {cpu: 1}}
    refused: '403 pods "a" is forbidden: pod rejected: Pod Overhead set without corresponding RuntimeClass defined
        Overhead'
  - case: plain pod at baseline
    set: {metadata.namespace: baseline}
    gains: {}
  - case: node agent at baseline
    set: {metadata.namespace: baseline, spec.hostNetwork: true, spec.hostPID: true, spec.volumes: [{name: a,
          hostPath: {path: /a}}, {name: b, hostPath: {path: /b}}], spec.containers.0.ports: [{containerPort: 80}],
      spec.containers.0.securityContext: {privileged: true, capabilities: {add: [SYS_ADMIN, CHOWN, NET_RAW]}}}
    refused: '403 pods "a" is forbidden: violates PodSecurity "baseline:latest": non-default capabilities (container
        "c" must not include "NET_RAW", "SYS_ADMIN" in securityContext.capabilities.add), host namespaces
        (hostNetwork=true, hostPID=true), hostPath volumes (volumes "a", "b"), hostPort (container "c" uses
        hostPort 80), privileged (container "c" must not set securityContext.privileged=true)'
  - case: loose profiles at baseline
    set: {metadata.namespace: baseline, spec.securityContext: {seccompProfile: {type: Unconfined}, seLinuxOptions: {
          type: spc_t}, sysctls: [{name: kernel.msgmax, value: '1'}]}, spec.containers.0.securityContext: {
        appArmorProfile: {type: Unconfined}, seLinuxOptions: {user: u}}, spec.containers.0.livenessProbe: {
        tcpSocket: {host: h, port: 1}}}
    refused: '403 pods "a" is forbidden: violates PodSecurity "baseline:latest": forbidden AppArmor profile (container
        "c" must not set AppArmor profile type to "Unconfined"), probe or lifecycle host (container "c"
        uses probe or lifecycle host "h"), seLinuxOptions (pod and container "c" set forbidden securityContext.seLinuxOptions:
        type "spc_t"; user may not be set), seccompProfile (pod must not set securityContext.seccompProfile.type
        to "Unconfined"), forbidden sysctls (kernel.msgmax)'
  - case: plain pod when restricted
    set: {metadata.namespace: restricted, spec.initContainers: [{name: i, image: 'x:1'}]}
    refused: '403 pods "a" is forbidden: violates PodSecurity "restricted:latest": allowPrivilegeEscalation !=
        false (containers "i", "c" must set securityContext.allowPrivilegeEscalation=false), unrestricted
        capabilities (containers "i", "c" must set securityContext.capabilities.drop=["ALL"]), runAsNonRoot
        != true (pod or containers "i", "c" must set securityContext.runAsNonRoot=true), seccompProfile
        (pod or containers "i", "c" must set securityContext.seccompProfile.type to "RuntimeDefault" or
        "Localhost")'
  - case: root when restricted
    set: {metadata.namespace: restricted, spec.securityContext: {runAsUser: 0, runAsNonRoot: false}, spec.containers.0.securityContext: {
        capabilities: {add: [CHOWN]}}, spec.volumes: [{name: a, hostPath: {path: /a}}]}
    refused: '403 pods "a" is forbidden: violates PodSecurity "restricted:latest": allowPrivilegeEscalation !=
        false (container "c" must set securityContext.allowPrivilegeEscalation=false), unrestricted capabilities
        (container "c" must set securityContext.capabilities.drop=["ALL"]; container "c" must not include
        "CHOWN" in securityContext.capabilities.add), restricted volume types (volume "a" uses restricted
        volume type "hostPath"), runAsNonRoot != true (pod must not set securityContext.runAsNonRoot=false),
        runAsUser=0 (pod must not set runAsUser=0), seccompProfile (pod or container "c" must set securityContext.seccompProfile.type
        to "RuntimeDefault" or "Localhost")'
  - case: hardened pod when restricted
    set: {metadata.namespace: restricted, spec.securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}},
      spec.containers.0.securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL],
          add: [NET_BIND_SERVICE]}}}
    gains: {}
  - case: plain pod under an old standard
    set: {metadata.namespace: old-restricted}
    refused: '403 pods "a" is forbidden: violates PodSecurity "restricted:v1.18": allowPrivilegeEscalation != false
        (container "c" must set securityContext.allowPrivilegeEscalation=false), runAsNonRoot != true (pod
        or container "c" must set securityContext.runAsNonRoot=true)'
  - case: plain pod is warned of
    set: {metadata.namespace: warned}
    gains: {}
    warnings:
      - 'would violate PodSecurity "restricted:latest": allowPrivilegeEscalation != false (container "c"
        must set securityContext.allowPrivilegeEscalation=false), unrestricted capabilities (container
        "c" must set securityContext.capabilities.drop=["ALL"]), runAsNonRoot != true (pod or container
        "c" must set securityContext.runAsNonRoot=true), seccompProfile (pod or container "c" must set
        securityContext.seccompProfile.type to "RuntimeDefault" or "Localhost")'
---
object: {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: a, namespace: baseline}, spec: {selector: {matchLabels: {
        a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: 'tool:1'}]}}}}
gains: {metadata.annotations: {deprecated.daemonset.template.generation: '1'}, metadata.generation: 1, spec.revisionHistoryLimit: 10,
  spec.template.spec.containers.0.imagePullPolicy: IfNotPresent, spec.template.spec.containers.0.resources: {},
  spec.template.spec.containers.0.terminationMessagePath: /dev/termination-log, spec.template.spec.containers.0.terminationMessagePolicy: File,
  spec.template.spec.dnsPolicy: ClusterFirst, spec.template.spec.restartPolicy: Always, spec.template.spec.schedulerName: default-scheduler,
  spec.template.spec.securityContext: {}, spec.template.spec.terminationGracePeriodSeconds: 30, spec.updateStrategy: {
    type: RollingUpdate, rollingUpdate: {maxUnavailable: 1, maxSurge: 0}}, status: {currentNumberScheduled: 0,
    numberMisscheduled: 0, desiredNumberScheduled: 0, numberReady: 0}}
cases:
  - case: workload is only warned of
    set: {spec.template.spec.hostIPC: true}
    gains: {}
    warnings:
      - 'would violate PodSecurity "baseline:latest": host namespaces (hostIPC=true)'
---
object: {apiVersion: v1, kind: Namespace, metadata: {name: a}}
gains: {metadata.labels: {kubernetes.io/metadata.name: a}, spec: {finalizers: [kubernetes]}, status: {phase: Active}}
cases:
  - case: unknown level and version
    set: {metadata.labels: {pod-security.kubernetes.io/enforce: strict, pod-security.kubernetes.io/warn-version: '1.30'}}
    faults:
      - 'metadata.labels[pod-security.kubernetes.io/enforce]: Invalid value: "strict": must be one of privileged,
        baseline, restricted'
      - 'metadata.labels[pod-security.kubernetes.io/warn-version]: Invalid value: "1.30": must be "latest"
        or "v1.x"'
