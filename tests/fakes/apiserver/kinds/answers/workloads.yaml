# Answers of Kubernetes 1.34.3; answers_test.cpp describes the format.
object: {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: a, namespace: default}, spec: {selector: {matchLabels: {
        a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: 'tool:1'}]}}}}
gains: {metadata.annotations: {deprecated.daemonset.template.generation: '1'}, metadata.generation: 1, spec.revisionHistoryLimit: 10,
  spec.template.spec.containers.0.imagePullPolicy: IfNotPresent, spec.template.spec.containers.0.resources: {},
  spec.template.spec.containers.0.terminationMessagePath: /dev/termination-log, spec.template.spec.containers.0.terminationMessagePolicy: File,
  spec.template.spec.dnsPolicy: ClusterFirst, spec.template.spec.restartPolicy: Always, spec.template.spec.schedulerName: default-scheduler,
  spec.template.spec.securityContext: {}, spec.template.spec.terminationGracePeriodSeconds: 30, spec.updateStrategy: {
    type: RollingUpdate, rollingUpdate: {maxUnavailable: 1, maxSurge: 0}}, status: {currentNumberScheduled: 0,
    numberMisscheduled: 0, desiredNumberScheduled: 0, numberReady: 0}}
cases:
  - case: on delete
    set: {spec.updateStrategy: {type: OnDelete}}
    gains: {}
  - case: surge
    set: {spec.updateStrategy.rollingUpdate: {maxSurge: 10%, maxUnavailable: 0}}
    gains: {}
  - case: no progress
    set: {spec.updateStrategy.rollingUpdate: {maxUnavailable: 0%}}
    faults:
      - 'spec.updateStrategy.rollingUpdate.maxUnavailable: Required value: cannot be 0 when maxSurge is
        0'
  - case: bad budgets
    set: {spec.updateStrategy.rollingUpdate: {maxUnavailable: 101%, maxSurge: many}}
    faults:
      - 'spec.updateStrategy.rollingUpdate.maxSurge: Invalid value: "many": a valid percent string must
        be a numeric string followed by an ending ''%''*'
      - 'spec.updateStrategy.rollingUpdate.maxUnavailable: Invalid value: "101%": must not be greater than
        100%'
  - case: unknown strategy
    set: {spec.updateStrategy: {type: Recreate}}
    faults:
      - 'spec.updateStrategy: Unsupported value*: supported values: "RollingUpdate", "OnDelete"'
  - case: no selector
    set: {spec.selector: null}
    faults:
      - 'spec.template.metadata.labels: Invalid value*: `selector` does not match template `labels`'
  - case: empty selector
    set: {spec.selector: {}}
    faults:
      - 'spec.selector: Invalid value*: empty selector is invalid for daemonset'
  - case: template with a deadline
    set: {spec.template.spec.activeDeadlineSeconds: 5, spec.minReadySeconds: -1}
    faults:
      - 'spec.minReadySeconds: Invalid value: -1: must be greater than or equal to 0'
      - 'spec.template.spec.activeDeadlineSeconds: Forbidden: activeDeadlineSeconds in DaemonSet is not
        Supported'
  - case: template keeps its limits and ports
    set: {spec.template.spec.hostNetwork: true, spec.template.spec.containers.0.ports: [{containerPort: 80}],
      spec.template.spec.containers.0.resources: {limits: {a.io/gpu: 1}}}
    gains: {spec.template.spec.containers.0.ports.0.protocol: TCP, spec.template.spec.containers.0.resources.limits: {
        a.io/gpu: '1'}}
  - case: faults in a template
    set: {spec.template.spec.containers.0.name: C, spec.template.metadata.labels.x: y z}
    faults:
      - 'spec.template.labels: Invalid value: "y z": a valid label must be an empty string or consist of
        alphanumeric characters,*'
      - 'spec.template.spec.containers[0].name: Invalid value: "C": a lowercase RFC 1123 label must consist
        of lower case alphanumeric characters*'
  - case: new template
    then:
      - {spec.template.spec.containers.0.image: 'tool:2'}
    gains: {metadata.annotations: {deprecated.daemonset.template.generation: '2'}, metadata.generation: 2}
  - case: new spec with the old template
    then:
      - {spec.minReadySeconds: 3, metadata.annotations: null}
    gains: {metadata.annotations: {deprecated.daemonset.template.generation: '1'}, metadata.generation: 2}
  - case: negative count
    then:
      - {status.numberReady: -1}
    faults:
      - 'status.numberReady: Invalid value: -1: must be greater than or equal to 0'
---
object: {apiVersion: apps/v1, kind: Deployment, metadata: {name: a, namespace: default}, spec: {selector: {matchLabels: {
        a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: 'tool:1'}]}}}}
gains: {metadata.generation: 1, spec.progressDeadlineSeconds: 600, spec.replicas: 1, spec.revisionHistoryLimit: 10,
  spec.strategy: {type: RollingUpdate, rollingUpdate: {maxUnavailable: 25%, maxSurge: 25%}}, spec.template.spec.containers.0.imagePullPolicy: IfNotPresent,
  spec.template.spec.containers.0.resources: {}, spec.template.spec.containers.0.terminationMessagePath: /dev/termination-log,
  spec.template.spec.containers.0.terminationMessagePolicy: File, spec.template.spec.dnsPolicy: ClusterFirst,
  spec.template.spec.restartPolicy: Always, spec.template.spec.schedulerName: default-scheduler, spec.template.spec.securityContext: {},
  spec.template.spec.terminationGracePeriodSeconds: 30, status: {}}
cases:
  - case: recreate
    set: {spec.strategy: {type: Recreate}, spec.replicas: 0}
    gains: {}
  - case: no rolling progress
    set: {spec.strategy.rollingUpdate: {maxSurge: 0, maxUnavailable: 0}, spec.minReadySeconds: 600}
    faults:
      - 'spec.progressDeadlineSeconds: Invalid value: 600: must be greater than minReadySeconds'
      - 'spec.strategy.rollingUpdate.maxUnavailable: Invalid value: 0: may not be 0 when `maxSurge` is 0'
  - case: surge beyond all pods
    set: {spec.strategy.rollingUpdate: {maxSurge: 200%}}
    gains: {spec.strategy.rollingUpdate.maxUnavailable: 25%}
  - case: annotations count as a generation
    then:
      - {metadata.annotations: {a: b}}
    gains: {metadata.generation: 2}
  - case: more ready than there are
    then:
      - {status: {replicas: 1, readyReplicas: 2, availableReplicas: 3}}
    faults:
      - 'status.availableReplicas: Invalid value: 3: cannot be greater than readyReplicas'
      - 'status.availableReplicas: Invalid value: 3: cannot be greater than status.replicas'
      - 'status.readyReplicas: Invalid value: 2: cannot be greater than status.replicas'
---
object: {apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: a, namespace: default}, spec: {selector: {matchLabels: {
        a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: 'tool:1'}]}}}}
gains: {metadata.generation: 1, spec.replicas: 1, spec.template.spec.containers.0.imagePullPolicy: IfNotPresent,
  spec.template.spec.containers.0.resources: {}, spec.template.spec.containers.0.terminationMessagePath: /dev/termination-log,
  spec.template.spec.containers.0.terminationMessagePolicy: File, spec.template.spec.dnsPolicy: ClusterFirst,
  spec.template.spec.restartPolicy: Always, spec.template.spec.schedulerName: default-scheduler, spec.template.spec.securityContext: {},
  spec.template.spec.terminationGracePeriodSeconds: 30, status: {replicas: 0}}
cases:
  - case: pods that end
    set: {spec.template.spec.restartPolicy: OnFailure}
    faults:
      - 'spec.template.spec.restartPolicy: Unsupported value: "OnFailure": supported values: "Always"'
  - case: scaled
    then:
      - {spec.replicas: 3}
    gains: {metadata.generation: 2}
  - case: terminating replicas are gated
    then:
      - {status: {replicas: 1, terminatingReplicas: 1}}
    gains: {status.terminatingReplicas: null}
---
object: {apiVersion: apps/v1, kind: ControllerRevision, metadata: {name: a, namespace: default}, revision: 1,
  data: {a: b}}
gains: {}
cases:
  - case: no data
    set: {data: null, revision: -1}
    faults:
      - 'data: Required value: data is mandatory'
      - 'revision: Invalid value: -1: must be greater than or equal to 0'
  - case: renumbered
    then:
      - {revision: 2}
    gains: {}
  - case: rewritten
    then:
      - {data.a: c}
    faults:
      - 'data: Invalid value*: field is immutable'
---
object: {apiVersion: batch/v1, kind: Job, metadata: {name: a, namespace: default}, spec: {template: {spec: {restartPolicy: Never,
        containers: [{name: c, image: 'tool:1'}]}}}}
gains: {metadata.generation: 1, metadata.labels: {batch.kubernetes.io/controller-uid: <uid>, batch.kubernetes.io/job-name: a,
    controller-uid: <uid>, job-name: a}, spec.backoffLimit: 6, spec.completionMode: NonIndexed, spec.completions: 1,
  spec.manualSelector: false, spec.parallelism: 1, spec.podReplacementPolicy: TerminatingOrFailed, spec.selector: {
    matchLabels: {batch.kubernetes.io/controller-uid: <uid>}}, spec.suspend: false, spec.template.metadata: {
    labels: {batch.kubernetes.io/controller-uid: <uid>, batch.kubernetes.io/job-name: a, controller-uid: <uid>,
      job-name: a}}, spec.template.spec.containers.0.imagePullPolicy: IfNotPresent, spec.template.spec.containers.0.resources: {},
  spec.template.spec.containers.0.terminationMessagePath: /dev/termination-log, spec.template.spec.containers.0.terminationMessagePolicy: File,
  spec.template.spec.dnsPolicy: ClusterFirst, spec.template.spec.schedulerName: default-scheduler, spec.template.spec.securityContext: {},
  spec.template.spec.terminationGracePeriodSeconds: 30, status: {}}
cases:
  - case: work queue with labels of its own
    set: {spec.parallelism: 2, metadata.labels: {a: b}}
    gains: {spec.completions: null}
  - case: selector of its own
    set: {spec.selector: {matchLabels: {a: b}}, spec.template.metadata.labels.a: b}
    faults:
      - 'spec.selector: Invalid value*: `selector` not auto-generated'
  - case: manual selector
    set: {spec.manualSelector: true, spec.selector: {matchLabels: {a: b}}, spec.template.metadata.labels: {
        a: b}}
    gains: {metadata.labels: {a: b}}
  - case: limits by index
    set: {spec.completionMode: Indexed, spec.completions: 3, spec.backoffLimitPerIndex: 1}
    gains: {spec.backoffLimit: 2147483647}
  - case: limits by index without indexes
    set: {spec.maxFailedIndexes: 1, spec.ttlSecondsAfterFinished: -1}
    faults:
      - 'spec.backoffLimitPerIndex: Required value: when maxFailedIndexes is specified'
      - 'spec.maxFailedIndexes: Invalid value: 1: requires indexed completion mode'
      - 'spec.ttlSecondsAfterFinished: Invalid value: -1: must be greater than or equal to 0'
  - case: failure policy
    set: {spec.podFailurePolicy: {rules: [{action: Ignore, onPodConditions: [{type: DisruptionTarget}]}, {
            action: FailJob, onExitCodes: {operator: In, values: [1, 2]}}]}}
    gains: {spec.podFailurePolicy.rules.0.onPodConditions.0.status: 'True', spec.podReplacementPolicy: Failed}
  - case: bad failure policy
    set: {spec.template.spec.restartPolicy: OnFailure, spec.podFailurePolicy: {rules: [{action: FailIndex},
          {action: Count, onExitCodes: {containerName: d, operator: In, values: [2, 0]}}]}}
    faults:
      - 'spec.podFailurePolicy.rules[0].action: Invalid value: "FailIndex": requires the backoffLimitPerIndex
        to be set'
      - 'spec.podFailurePolicy.rules[0]: Invalid value*: specifying one of OnExitCodes and OnPodConditions
        is required'
      - 'spec.podFailurePolicy.rules[1].onExitCodes.containerName: Invalid value: "d": must be one of the
        container or initContainer names in the pod template'
      - 'spec.podFailurePolicy.rules[1].onExitCodes.values: Invalid value*: must be ordered'
      - 'spec.podFailurePolicy.rules[1].onExitCodes.values[1]: Invalid value: 0: must not be 0 for the In
        operator'
      - 'spec.template.spec.restartPolicy: Invalid value: "OnFailure": only "Never" is supported when podFailurePolicy
        is specified'
  - case: more completions
    then:
      - {spec.completions: 2}
    faults:
      - 'spec.completions: Invalid value: 2: field is immutable'
  - case: suspended
    then:
      - {spec.suspend: true, spec.parallelism: 4}
    gains: {metadata.generation: 2}
  - case: placed while suspended
    set: {spec.suspend: true}
    then:
      - {spec.template.spec.nodeSelector: {a: b}}
    gains: {metadata.generation: 2}
  - case: placed while running
    then:
      - {spec.template.spec.nodeSelector: {a: b}}
    faults:
      - 'spec.template: Invalid value*: field is immutable'
  - case: complete without its criteria
    then:
      - {status: {active: 1, conditions: [{type: Complete, status: 'True'}]}}
    faults:
      - 'status.active: Invalid value: 1: active>0 is invalid for finished job'
      - 'status.completionTime: Required value: completionTime is required for Complete jobs'
      - 'status.conditions: Invalid value*: cannot set Complete=True condition without the SuccessCriteriaMet=true
        condition'
      - 'status.startTime: Required value: startTime is required for finished job'
