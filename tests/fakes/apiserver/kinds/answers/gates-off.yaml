# Answers of Kubernetes 1.34.3; answers_test.cpp describes the format.
object: {apiVersion: resource.k8s.io/v1, kind: ResourceSlice, metadata: {name: a}, spec: {driver: a.io, nodeName: n1,
    pool: {name: p, resourceSliceCount: 1}, devices: [{name: d}]}}
gains: {metadata.generation: 1, spec.pool.generation: 0}
cases:
  - case: gated fields of a device
    set: {spec.sharedCounters: [{name: s}], spec.devices.0: {name: d, taints: [{key: a}], consumesCounters: [
          {counterSet: t}], allowMultipleAllocations: true, capacity: {mem: {value: 8, requestPolicy: {
              default: 1}}}, bindsToNode: true, bindingConditions: [up]}}
    gains: {spec.devices.0.allowMultipleAllocations: null, spec.devices.0.bindingConditions: null, spec.devices.0.bindsToNode: null,
      spec.devices.0.capacity.mem.requestPolicy: null, spec.devices.0.capacity.mem.value: '8', spec.devices.0.consumesCounters: null,
      spec.devices.0.taints: null, spec.sharedCounters: null}
  - case: nodes by device
    set: {spec.nodeName: null, spec.perDeviceNodeSelection: true, spec.devices.0.allNodes: true}
    faults:
      - 'spec: Required value: exactly one of `nodeName`, `nodeSelector`, `allNodes`, `perDeviceNodeSelection`
        is*'
---
object: {apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: a}, spec: {}}
gains: {metadata.generation: 1}
cases:
  - case: extended resource
    set: {spec.extendedResourceName: nodomain}
    gains: {spec.extendedResourceName: null}
---
object: {apiVersion: resource.k8s.io/v1, kind: ResourceClaim, metadata: {name: a, namespace: default}, spec: {
    devices: {requests: [{name: r, exactly: {deviceClassName: x}}]}}}
gains: {spec.devices.requests.0.exactly.allocationMode: ExactCount, spec.devices.requests.0.exactly.count: 1,
  status: {}}
cases:
  - case: gated fields of a request
    set: {spec.devices.requests.0.exactly.adminAccess: true, spec.devices.requests.0.exactly.capacity: {requests: {
          mem: 1}}, spec.devices.requests.0.exactly.tolerations: [{operator: Exists}], spec.devices.constraints: [
        {distinctAttribute: a.io/x}]}
    gains: {spec.devices.requests.0.exactly.adminAccess: null, spec.devices.requests.0.exactly.capacity: null}
  - case: options
    set: {spec.devices.requests.0: {name: r, firstAvailable: [{name: s, deviceClassName: x}]}}
    faults:
      - 'spec.devices.requests[0]: Required value: exactly one of `exactly` or `firstAvailable` is required'
  - case: empty constraint
    set: {spec.devices.constraints: [{}]}
    faults:
      - 'spec.devices.constraints[0].matchAttribute: Required value'
  - case: gated fields of the status
    then:
      - {status.allocation: {allocationTimestamp: '2025-01-01T00:00:00Z', devices: {results: [{request: r,
                driver: a.io, pool: p, device: d, adminAccess: true, shareID: x, bindingConditions: [
                  up]}]}}, status.devices: [{driver: a.io, pool: p, device: d}]}
    gains: {status.allocation.allocationTimestamp: null, status.allocation.devices.results.0.adminAccess: null,
      status.allocation.devices.results.0.bindingConditions: null, status.allocation.devices.results.0.shareID: null,
      status.devices: null}
---
object: {apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: a, namespace: default},
  spec: {spec: {devices: {requests: [{name: r, exactly: {deviceClassName: x}}]}}}}
gains: {spec.metadata: {}, spec.spec.devices.requests.0.exactly.allocationMode: ExactCount, spec.spec.devices.requests.0.exactly.count: 1}
cases:
  - case: gated fields of a template
    set: {spec.spec.devices.requests.0.exactly: {deviceClassName: x, adminAccess: true, capacity: {requests: {
            mem: 1}}}}
    gains: {spec.spec.devices.requests.0.exactly.adminAccess: null, spec.spec.devices.requests.0.exactly.allocationMode: ExactCount,
      spec.spec.devices.requests.0.exactly.capacity: null, spec.spec.devices.requests.0.exactly.count: 1}
---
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
  - case: mapping
    then:
      - {status.extendedResourceClaimStatus: {resourceClaimName: x}}
    gains: {status.extendedResourceClaimStatus: null}
