# Answers of Kubernetes 1.34.3; answers_test.cpp describes the format.
object: {apiVersion: v1, kind: Pod, metadata: {name: a, namespace: default}, spec: {automountServiceAccountToken: false,
    containers: [{name: c, image: 'tool:1'}]}}
gains: {metadata.generation: 1, spec.containers.0.imagePullPolicy: IfNotPresent, spec.containers.0.resources: {},
  spec.containers.0.terminationMessagePath: /dev/termination-log, spec.containers.0.terminationMessagePolicy: File,
  spec.dnsPolicy: ClusterFirst, spec.enableServiceLinks: true, spec.preemptionPolicy: PreemptLowerPriority,
  spec.priority: 0, spec.restartPolicy: Always, spec.schedulerName: default-scheduler, spec.securityContext: {},
  spec.serviceAccount: default, spec.serviceAccountName: default, spec.terminationGracePeriodSeconds: 30,
  spec.tolerations: [{key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 300},
    {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 300}],
  status: {phase: Pending, qosClass: BestEffort}}
cases:
  - case: burstable
    set: {spec.containers.0.resources: {requests: {cpu: 100u}}}
    gains: {spec.containers.0.resources.requests.cpu: 1m, status.qosClass: Burstable}
  - case: guaranteed only with its init containers
    set: {spec.containers.0.resources: {limits: {cpu: 1, memory: 1Gi}}, spec.initContainers: [{name: i, image: 'x:1'}]}
    gains: {spec.containers.0.resources.limits.cpu: '1', spec.containers.0.resources.requests: {cpu: '1', memory: 1Gi},
      spec.initContainers.0.imagePullPolicy: IfNotPresent, spec.initContainers.0.resources: {}, spec.initContainers.0.terminationMessagePath: /dev/termination-log,
      spec.initContainers.0.terminationMessagePolicy: File, status.qosClass: Burstable}
  - case: extended resource alone is best effort
    set: {spec.containers.0.resources: {limits: {example.com/gpu: 1}}}
    gains: {spec.containers.0.resources.limits: {example.com/gpu: '1'}, spec.containers.0.resources.requests: {
        example.com/gpu: '1'}}
  - case: extended resource without a limit
    set: {spec.containers.0.resources: {requests: {example.com/gpu: 1}}}
    faults:
      - 'spec.containers[0].resources.limits: Required value: Limit must be set for non overcommitable resources'
  - case: extended resource below its limit
    set: {spec.containers.0.resources: {requests: {example.com/gpu: 1}, limits: {example.com/gpu: 2}}}
    faults:
      - 'spec.containers[0].resources.requests: Invalid value: "1": must be equal to example.com/gpu limit
        of 2'
  - case: device class as a resource
    set: {spec.containers.0.resources: {requests: {deviceclass.resource.kubernetes.io/gpu.example.com: 1}}}
    gains: {spec.containers.0.resources.requests: {deviceclass.resource.kubernetes.io/gpu.example.com: '1'}}
  - case: unknown and negative resources
    set: {spec.containers.0.resources: {limits: {gpu: 1, memory: -1}}}
    faults:
      - 'spec.containers[0].resources.limits[gpu]: Invalid value: "gpu": must be a standard resource for
        containers'
      - 'spec.containers[0].resources.limits[gpu]: Invalid value: "gpu": must be a standard resource type
        or fully qualified'
      - 'spec.containers[0].resources.limits[memory]: Invalid value: "-1": must be greater than or equal
        to 0'
      - 'spec.containers[0].resources.requests[gpu]: Invalid value: "gpu": must be a standard resource for
        containers'
      - 'spec.containers[0].resources.requests[gpu]: Invalid value: "gpu": must be a standard resource type
        or fully qualified'
      - 'spec.containers[0].resources.requests[memory]: Invalid value: "-1": must be greater than or equal
        to 0'
  - case: huge pages alone
    set: {spec.containers.0.resources: {limits: {hugepages-2Mi: 3Mi}}}
    faults:
      - 'spec.containers[0].resources.limits[hugepages-2Mi]: Invalid value: "3Mi": 3Mi is not positive integer
        multiple of hugepages-2Mi'
      - 'spec.containers[0].resources.requests[hugepages-2Mi]: Invalid value: "3Mi": 3Mi is not positive
        integer multiple of hugepages-2Mi'
      - 'spec.containers[0].resources: Forbidden: HugePages require cpu or memory'
  - case: huge pages with memory
    set: {spec.containers.0.resources: {limits: {hugepages-2Mi: 4Mi, memory: 1Gi}}}
    gains: {spec.containers.0.resources.requests: {hugepages-2Mi: 4Mi, memory: 1Gi}, status.qosClass: Burstable}
  - case: pod-level limits
    set: {spec.resources: {limits: {cpu: 2, memory: 1Gi}}, spec.containers.0.resources: {requests: {cpu: 1}}}
    gains: {spec.containers.0.resources.requests.cpu: '1', spec.resources.limits.cpu: '2', spec.resources.requests: {
        cpu: '1', memory: 1Gi}, status.qosClass: Burstable}
  - case: pod-level guarantee
    set: {spec.resources: {limits: {cpu: 2, memory: 1Gi}}}
    gains: {spec.resources.limits.cpu: '2', spec.resources.requests: {cpu: '2', memory: 1Gi}, status.qosClass: Guaranteed}
  - case: empty pod-level resources
    set: {spec.resources: {}, spec.containers.0.resources: {requests: {cpu: 1}}}
    gains: {spec.containers.0.resources.requests.cpu: '1'}
  - case: pod-level amounts too small
    set: {spec.resources: {limits: {cpu: 1, example.com/gpu: 1}, requests: {cpu: 1}}, spec.containers.0.resources: {
        limits: {cpu: 2}}}
    faults:
      - 'spec.resources.containers[0][cpu].limits: Invalid value: "2": must be less than or equal to pod
        limits of 1'
      - 'spec.resources.limits[example.com/gpu]: Unsupported value: "example.com/gpu": supported values:
        "cpu", "hugepages-", "memory"'
      - 'spec.resources.requests[cpu]: Invalid value: "1": must be greater than or equal to aggregate container
        requests of 2'
  - case: claim used request by request
    set: {spec.resourceClaims: [{name: g, resourceClaimName: x}], spec.containers.0.resources: {claims: [{
            name: g, request: a}, {name: g, request: b}]}}
    gains: {}
  - case: claim used whole and by request
    set: {spec.resourceClaims: [{name: g, resourceClaimName: x}], spec.containers.0.resources: {claims: [{
            name: g, request: a}, {name: g}, {name: h}]}}
    faults:
      - 'spec.containers[0].resources.claims[1]: Duplicate value: "g"'
      - 'spec.containers[0].resources.claims[2]: Not found: "h": must be one of the names in pod.spec.resourceClaims:
        g'
  - case: bad claim entries
    set: {spec.resourceClaims: [{name: g}, {name: g, resourceClaimName: X}, {name: G, resourceClaimTemplateName: t}]}
    faults:
      - 'spec.resourceClaims[0]: Invalid value*: must specify one of: `resourceClaimName`, `resourceClaimTemplateName`'
      - 'spec.resourceClaims[1].name: Duplicate value: "g"'
      - 'spec.resourceClaims[1].resourceClaimName: Invalid value: "X": a lowercase RFC 1123 subdomain must
        consist of lower case alphanumeric*'
      - 'spec.resourceClaims[2].name: Invalid value: "G": a lowercase RFC 1123 label must consist of lower
        case alphanumeric characters*'
  - case: one claim under two names
    set: {spec.resourceClaims: [{name: g, resourceClaimName: x}, {name: h, resourceClaimName: x}]}
    gains: {}
  - case: privileged without escalation
    set: {spec.containers.0.securityContext: {privileged: true, allowPrivilegeEscalation: false, runAsUser: -1}}
    faults:
      - 'spec.containers[0].securityContext.runAsUser: Invalid value: -1: must be between 0 and 2147483647,
        inclusive'
      - 'spec.containers[0].securityContext: Invalid value*: cannot set `allowPrivilegeEscalation` to false
        and `privileged` to true'
  - case: bad profiles
    set: {spec.containers.0.securityContext: {seccompProfile: {type: Localhost}, appArmorProfile: {type: Strict},
        procMount: Unmasked}}
    faults:
      - 'spec.containers[0].securityContext.appArmorProfile.type: Unsupported value: "Strict": supported
        values: "Localhost", "RuntimeDefault", "Unconfined"'
      - 'spec.containers[0].securityContext.procMount: Invalid value: "Unmasked": `hostUsers` must be false
        to use `Unmasked`'
      - 'spec.containers[0].securityContext.seccompProfile.localhostProfile: Required value: must be set
        when seccomp type is Localhost'
  - case: bad pod security context
    set: {spec.securityContext: {fsGroup: -1, fsGroupChangePolicy: Never, sysctls: [{name: Net.X, value: '1'}]}}
    faults:
      - 'spec.securityContext.fsGroup: Invalid value: -1: must be between 0 and 2147483647, inclusive'
      - 'spec.securityContext.fsGroupChangePolicy: Unsupported value: "Never": supported values: "Always",
        "OnRootMismatch"'
      - 'spec.securityContext.sysctls[0].name: Invalid value: "Net.X": must have at most 253 characters
        and match regex*'
  - case: host namespaces in conflict
    set: {spec.hostPID: true, spec.shareProcessNamespace: true, spec.hostUsers: false, spec.hostNetwork: true}
    faults:
      - 'spec.HostPID: Forbidden: when `hostUsers` is false'
      - 'spec.hostNetwork: Forbidden: when `hostUsers` is false'
      - 'spec.securityContext.shareProcessNamespace: Invalid value: true: ShareProcessNamespace and HostPID
        cannot both be enabled'
  - case: bad names in the spec
    set: {spec.nodeName: N_1, spec.hostname: a.b, spec.nodeSelector: {a: b c}, spec.activeDeadlineSeconds: 0}
    faults:
      - 'spec.activeDeadlineSeconds: Invalid value: 0: must be between 1 and 2147483647, inclusive'
      - 'spec.hostname: Invalid value: "a.b": must not contain dots'
      - 'spec.nodeName: Invalid value: "N_1": a lowercase RFC 1123 subdomain must consist of lower case
        alphanumeric*'
      - 'spec.nodeSelector: Invalid value: "b c": a valid label must be an empty string or consist of alphanumeric
        characters,*'
  - case: DNS policy None without servers
    set: {spec.dnsPolicy: None}
    faults:
      - 'spec.dnsConfig: Required value: must provide `dnsConfig` when `dnsPolicy` is None'
  - case: bad addresses
    set: {spec.dnsConfig: {nameservers: [nowhere]}, spec.hostAliases: [{ip: 1.2.3, hostnames: [A]}]}
    faults:
      - 'spec.dnsConfig.nameservers[0]: Invalid value: "nowhere": must be a valid IP address,*'
      - 'spec.hostAliases[0].hostnames[0]: Invalid value: "A": a lowercase RFC 1123 subdomain must consist
        of lower case alphanumeric*'
      - 'spec.hostAliases[0].ip: Invalid value: "1.2.3": must be a valid IP address,*'
  - case: unknown system
    set: {spec.os: {name: plan9}}
    faults:
      - 'spec.os: Unsupported value: "plan9": supported values: "linux", "windows"'
  - case: old name of the account
    set: {spec.serviceAccount: default}
    gains: {}
  - case: node affinity without terms
    set: {spec.affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: []}}}}
    faults:
      - 'spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms: Required
        value: must have at least one node selector term'
  - case: node affinity with an empty term
    set: {spec.affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [
              {}]}}}}
    gains: {}
  - case: bad node requirements
    set: {spec.affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [
              {matchExpressions: [{key: a, operator: In}, {key: a, operator: Gt}, {key: a, operator: Is}],
                matchFields: [{key: name, operator: In, values: [a]}]}]}}}}
    faults:
      - 'spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0].matchExpressions[0].values:
        Required value: must be specified when `operator` is ''In'' or ''NotIn'''
      - 'spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0].matchExpressions[1].values:
        Required value: must be specified single value when `operator` is ''Lt'' or ''Gt'''
      - 'spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0].matchExpressions[2].operator:
        Invalid value: "Is": not a valid selector operator'
      - 'spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0].matchFields[0].key:
        Invalid value: "name": not a valid field selector key'
  - case: bad pod affinity
    set: {spec.affinity: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 0, podAffinityTerm: {
                labelSelector: {matchExpressions: [{key: a, operator: Exists, values: [x]}]}}}]}}}
    faults:
      - 'spec.affinity.podAntiAffinity.preferredDuringSchedulingIgnoredDuringExecution[0].podAffinityTerm.labelSelector.matchExpressions[0].values:
        Forbidden: may not be specified when `operator` is ''Exists'' or ''DoesNotExist'''
      - 'spec.affinity.podAntiAffinity.preferredDuringSchedulingIgnoredDuringExecution[0].podAffinityTerm.topologyKey:
        Invalid value: "": name part must be non-empty'
      - 'spec.affinity.podAntiAffinity.preferredDuringSchedulingIgnoredDuringExecution[0].podAffinityTerm.topologyKey:
        Invalid value: "": name part must consist of alphanumeric characters, ''-'', ''_'' or ''.'', and
        must*'
      - 'spec.affinity.podAntiAffinity.preferredDuringSchedulingIgnoredDuringExecution[0].podAffinityTerm.topologyKey:
        Required value: can not be empty'
      - 'spec.affinity.podAntiAffinity.preferredDuringSchedulingIgnoredDuringExecution[0].weight: Invalid
        value: 0: must be in the range 1-100'
  - case: label keys narrow selectors
    set: {metadata.labels: {rev: '1'}, spec.affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [
            {topologyKey: z, labelSelector: {}, mismatchLabelKeys: [rev]}]}}, spec.topologySpreadConstraints: [
        {maxSkew: 1, topologyKey: z, whenUnsatisfiable: DoNotSchedule, labelSelector: {}, matchLabelKeys: [
            rev, absent]}]}
    gains: {spec.affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution.0.labelSelector.matchExpressions: [
        {key: rev, operator: NotIn, values: ['1']}], spec.topologySpreadConstraints.0.labelSelector.matchExpressions: [
        {key: rev, operator: In, values: ['1']}]}
  - case: bad spread constraints
    set: {spec.topologySpreadConstraints: [{maxSkew: 0, topologyKey: z, whenUnsatisfiable: ScheduleAnyway,
          minDomains: 2}, {maxSkew: 1, topologyKey: z, whenUnsatisfiable: ScheduleAnyway, nodeTaintsPolicy: Obey}]}
    faults:
      - 'spec.topologySpreadConstraints[0].maxSkew: Invalid value: 0: must be greater than zero'
      - 'spec.topologySpreadConstraints[0].minDomains: Invalid value: 2: can only use minDomains if whenUnsatisfiable=DoNotSchedule,
        not ScheduleAnyway'
      - 'spec.topologySpreadConstraints[0].{topologyKey, whenUnsatisfiable}: Duplicate value: "{z, ScheduleAnyway}"'
      - 'spec.topologySpreadConstraints[1].nodeTaintsPolicy: Unsupported value: "Obey": supported values:
        "Honor", "Ignore"'
  - case: bad tolerations
    set: {spec.tolerations: [{value: x}, {key: a, operator: Exists, value: x}, {key: a, effect: NoSchedule,
          tolerationSeconds: 1}, {key: a, operator: Lt, effect: Evict}]}
    faults:
      - 'spec.tolerations[0].operator: Invalid value: "": operator must be Exists when `key` is empty, which
        means "match all values and*'
      - 'spec.tolerations[1].operator: Invalid value: "x": value must be empty when `operator` is ''Exists'''
      - 'spec.tolerations[2].effect: Invalid value: "NoSchedule": effect must be ''NoExecute'' when `tolerationSeconds`
        is set'
      - 'spec.tolerations[3].effect: Unsupported value: "Evict": supported values: "NoSchedule", "PreferNoSchedule",
        "NoExecute"'
      - 'spec.tolerations[3].operator: Unsupported value: "Lt": supported values: "Equal", "Exists"'
  - case: gated
    set: {spec.schedulingGates: [{name: a.io/wait}]}
    gains: {status.conditions: [{type: PodScheduled, status: 'False', lastTransitionTime: <time>, reason: SchedulingGated,
          message: Scheduling is blocked due to non-empty scheduling gates}]}
  - case: gated twice and bound
    set: {spec.schedulingGates: [{name: a}, {name: a}], spec.nodeName: n1}
    faults:
      - 'spec.nodeName: Forbidden: cannot be set until all schedulingGates have been cleared'
      - 'spec.schedulingGates[1]: Duplicate value: "a"'
