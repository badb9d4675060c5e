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
  - case: new image
    then:
      - {spec.containers.0.image: 'tool:2'}
    gains: {metadata.generation: 2}
  - case: new label
    then:
      - {metadata.labels: {a: b}}
    gains: {}
  - case: new command
    then:
      - {spec.containers.0.command: [x]}
    faults:
      - 'spec: Forbidden: pod updates may not change fields other than*'
  - case: new resources
    then:
      - {spec.containers.0.resources: {limits: {cpu: 1}}}
    faults:
      - 'spec: Forbidden: pod updates may not change fields other than*'
  - case: new container
    then:
      - {spec.containers.1: {name: d, image: x}}
    faults:
      - 'spec.containers: Forbidden: pod updates may not add or remove containers'
  - case: first deadline
    then:
      - {spec.activeDeadlineSeconds: 9}
    gains: {metadata.generation: 2}
  - case: later deadline
    set: {spec.activeDeadlineSeconds: 9}
    then:
      - {spec.activeDeadlineSeconds: 10}
    faults:
      - 'spec.activeDeadlineSeconds: Invalid value: 10: must be less than or equal to previous value'
  - case: added toleration
    then:
      - {spec.tolerations.2: {key: a, operator: Exists}}
    gains: {metadata.generation: 2}
  - case: shorter toleration
    then:
      - {spec.tolerations.0.tolerationSeconds: 5}
    gains: {metadata.generation: 2}
  - case: removed toleration
    set: {spec.tolerations: [{key: a, operator: Exists}]}
    then:
      - {spec.tolerations: null}
    faults:
      - 'spec.tolerations: Forbidden: existing toleration can not be modified except its tolerationSeconds'
  - case: what admission added is left out
    then:
      - {spec.tolerations: null, spec.priority: null, spec.preemptionPolicy: null}
    gains: {spec.preemptionPolicy: PreemptLowerPriority, spec.priority: 0, spec.tolerations: [{key: node.kubernetes.io/not-ready,
          operator: Exists, effect: NoExecute, tolerationSeconds: 300}, {key: node.kubernetes.io/unreachable,
          operator: Exists, effect: NoExecute, tolerationSeconds: 300}]}
  - case: removed gate
    set: {spec.schedulingGates: [{name: a}]}
    then:
      - {spec.schedulingGates: null}
    gains: {metadata.generation: 2}
  - case: added gate
    then:
      - {spec.schedulingGates: [{name: a}]}
    faults:
      - 'spec.schedulingGates[0].name: Forbidden: only deletion is allowed, but found new scheduling gate
        ''a'''
  - case: gated pod is narrowed
    set: {spec.schedulingGates: [{name: a}]}
    then:
      - {spec.nodeSelector: {a: b}, spec.affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {
              nodeSelectorTerms: [{}]}}}}
    gains: {metadata.generation: 2}
  - case: gated pod is redirected
    set: {spec.schedulingGates: [{name: a}], spec.nodeSelector: {a: b}}
    then:
      - {spec.nodeSelector: {a: c}}
    faults:
      - 'spec.nodeSelector: Invalid value*: only additions to spec.nodeSelector are allowed (no mutations
        or deletions)'
  - case: free pod is narrowed
    then:
      - {spec.nodeSelector: {a: b}}
    faults:
      - 'spec: Forbidden: pod updates may not change fields other than*'
  - case: status keeps the class
    then:
      - {status: {phase: Running, podIP: 10.0.0.1}}
    gains: {status.podIPs: [{ip: 10.0.0.1}], status.qosClass: BestEffort}
  - case: status changes the class
    then:
      - {status.qosClass: Guaranteed}
    faults:
      - 'status.qosClass: Invalid value: "Guaranteed": field is immutable'
  - case: status with bad addresses
    then:
      - {status.podIP: nowhere, status.hostIP: 10.0.0.1, status.hostIPs: [{ip: 10.0.0.2}]}
    faults:
      - 'status.hostIPs[0].ip: Invalid value: "10.0.0.2": must be equal to `hostIP`'
      - 'status.podIPs[0]: Invalid value: "nowhere": must be a valid IP address,*'
  - case: status with a bad condition
    then:
      - {status.conditions: [{type: a b, status: 'True'}]}
    faults:
      - 'status.conditions[0].Type: Invalid value: "a b": name part must consist of alphanumeric characters,
        ''-'', ''_'' or ''.'', and must*'
  - case: ended container comes back
    set: {spec.restartPolicy: Never}
    then:
      - {status.containerStatuses: [{name: c, state: {terminated: {exitCode: 0}}}]}
      - {status.containerStatuses.0.state: {running: {}}}
    faults:
      - 'status.containerStatuses[0].state: Forbidden: may not be transitioned to non-terminated state'
  - case: failed container comes back
    set: {spec.restartPolicy: OnFailure}
    then:
      - {status.containerStatuses: [{name: c, state: {terminated: {exitCode: 1}}}]}
      - {status.containerStatuses.0.state: {running: {}}}
    gains: {}
  - case: ended init container comes back
    set: {spec.initContainers: [{name: i, image: 'x:1'}]}
    then:
      - {status.initContainerStatuses: [{name: i, state: {terminated: {exitCode: 0}}}]}
      - {status.initContainerStatuses.0.state: {running: {}}}
    gains: {}
  - case: ended sidecar comes back
    set: {spec.restartPolicy: Never, spec.initContainers: [{name: i, image: 'x:1', restartPolicy: Always}]}
    then:
      - {status.initContainerStatuses: [{name: i, state: {terminated: {exitCode: 0}}}]}
      - {status.initContainerStatuses.0.state: {running: {}}}
    gains: {}
  - case: claim statuses
    set: {spec.resourceClaims: [{name: g, resourceClaimTemplateName: t}]}
    then:
      - {status.resourceClaimStatuses: [{name: g}]}
    gains: {}
  - case: bad claim statuses
    set: {spec.resourceClaims: [{name: g, resourceClaimTemplateName: t}]}
    then:
      - {status.resourceClaimStatuses: [{name: g, resourceClaimName: X}, {name: g}, {name: h}]}
    faults:
      - 'status.resourceClaimStatuses[0].name: Invalid value: "X": a lowercase RFC 1123 subdomain must consist
        of lower case alphanumeric*'
      - 'status.resourceClaimStatuses[1].name: Duplicate value: "g"'
      - 'status.resourceClaimStatuses[2].name: Invalid value: "h": must match the name of an entry in `spec.resourceClaims`'
  - case: mapping
    set: {spec.containers.0.resources: {limits: {a.io/gpu: 1}}}
    then:
      - {status.extendedResourceClaimStatus: {resourceClaimName: x, requestMappings: [{containerName: c,
              resourceName: a.io/gpu, requestName: r}]}}
    gains: {}
  - case: no mappings
    then:
      - {status.extendedResourceClaimStatus: {resourceClaimName: ''}}
    faults:
      - 'status.extendedResourceClaimStatus.requestMappings: Required value: at least one request mapping
        is required'
      - 'status.extendedResourceClaimStatus.resourceClaimName: Required value'
  - case: bad mappings
    then:
      - {status.extendedResourceClaimStatus: {resourceClaimName: x, requestMappings: [{containerName: c,
              resourceName: a.io/gpu, requestName: R}, {containerName: c, resourceName: a.io/gpu, requestName: r},
            {containerName: d, resourceName: cpu, requestName: r}]}}
    faults:
      - 'status.extendedResourceClaimStatus.requestMappings[0].resourceName: Invalid value: "a.io/gpu":
        must match the extended resource name of an entry in*'
      - 'status.extendedResourceClaimStatus.requestMappings[1].containerName: Duplicate value: "c"'
      - 'status.extendedResourceClaimStatus.requestMappings[1].resourceName: Duplicate value: "a.io/gpu"'
      - 'status.extendedResourceClaimStatus.requestMappings[1].resourceName: Invalid value: "a.io/gpu":
        must match the extended resource name of an entry in*'
      - 'status.extendedResourceClaimStatus.requestMappings[2].containerName: Invalid value: "d": must match
        the name of an entry in spec.initContainers.name or*'
      - 'status.extendedResourceClaimStatus.requestName: Invalid value: "R": a lowercase RFC 1123 label
        must consist of lower case alphanumeric characters*'
