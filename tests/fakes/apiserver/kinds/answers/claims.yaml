# Answers of Kubernetes 1.34.3; answers_test.cpp describes the format.
object: {apiVersion: resource.k8s.io/v1, kind: ResourceClaim, metadata: {name: a, namespace: default}, spec: {
    devices: {requests: [{name: r, exactly: {deviceClassName: x}}]}}}
gains: {spec.devices.requests.0.exactly.allocationMode: ExactCount, spec.devices.requests.0.exactly.count: 1,
  status: {}}
cases:
  - case: no requests
    set: {spec: {}}
    gains: {spec.devices: {}}
  - case: both forms
    set: {spec.devices.requests.0.firstAvailable: [{name: s, deviceClassName: x}]}
    faults:
      - 'spec.devices.requests[0]: Invalid value*: exactly one of `exactly` or `firstAvailable` is required,
        but multiple fields are*'
  - case: bad demand
    set: {spec.devices.requests.0: {name: R, exactly: {count: -1}}}
    faults:
      - 'spec.devices.requests[0].exactly.count: Invalid value: -1: must be greater than zero'
      - 'spec.devices.requests[0].exactly.deviceClassName: Required value'
      - 'spec.devices.requests[0].name: Invalid value: "R": a lowercase RFC 1123 label must consist of lower
        case alphanumeric characters*'
  - case: unknown mode
    set: {spec.devices.requests.0.exactly.allocationMode: Some}
    faults:
      - 'spec.devices.requests[0].exactly.allocationMode: Unsupported value: "Some": supported values: "All",
        "ExactCount"'
  - case: nine options
    set: {spec.devices.requests.0: {name: r, firstAvailable: {$times: 9, $item: {name: s$i, deviceClassName: x}}}}
    faults:
      - 'spec.devices.requests[0].firstAvailable: Too many: 9: must have at most 8 items'
  - case: options of one name
    set: {spec.devices.requests.0: {name: r, firstAvailable: [{name: s, deviceClassName: x}, {name: s, deviceClassName: x,
            allocationMode: All, count: 1}]}}
    faults:
      - 'spec.devices.requests[0].firstAvailable[1].count: Invalid value: 1: must not be specified when
        allocationMode is ''All'''
      - 'spec.devices.requests[0].firstAvailable[1].name: Duplicate value: "s"'
  - case: tolerations
    set: {spec.devices.requests.0.exactly.tolerations: [{key: a, value: b}, {operator: Exists, effect: NoSchedule,
          tolerationSeconds: 1}]}
    gains: {spec.devices.requests.0.exactly.tolerations.0.operator: Equal}
  - case: bad tolerations
    set: {spec.devices.requests.0.exactly.tolerations: [{key: a b, operator: Exists, value: b}, {operator: Lt,
          effect: PreferNoSchedule}]}
    faults:
      - 'spec.devices.requests[0].exactly.tolerations[0].key: Invalid value: "a b": name part must consist
        of alphanumeric characters, ''-'', ''_'' or ''.'', and must*'
      - 'spec.devices.requests[0].exactly.tolerations[0].value: Invalid value: "b": must be empty for operator
        `Exists`'
      - 'spec.devices.requests[0].exactly.tolerations[1].effect: Unsupported value: "PreferNoSchedule":
        supported values: "NoExecute", "NoSchedule"'
      - 'spec.devices.requests[0].exactly.tolerations[1].operator: Unsupported value: "Lt": supported values:
        "Equal", "Exists"'
  - case: capacity
    set: {spec.devices.requests.0.exactly.capacity: {requests: {memory: 1024Mi}}}
    gains: {spec.devices.requests.0.exactly.capacity.requests.memory: 1Gi}
  - case: 33 selectors
    set: {spec.devices.requests.0.exactly.selectors: {$times: 33, $item: {cel: {expression: 'true'}}}}
    faults:
      - 'spec.devices.requests[0].exactly.selectors: Too many: 33: must have at most 32 items'
  - case: selector that is no test
    set: {spec.devices.requests.0.exactly.selectors: [{cel: {expression: device.driver}}, {}]}
    faults:
      - 'spec.devices.requests[0].exactly.selectors[0].cel.expression: Invalid value: "device.driver": must
        evaluate to bool or the unknown type, not string'
      - 'spec.devices.requests[0].exactly.selectors[1].cel: Required value'
  - case: constraints on a subrequest
    set: {spec.devices: {requests: [{name: r, firstAvailable: [{name: s, deviceClassName: x, allocationMode: All}]}],
        constraints: [{requests: [r/s, r], distinctAttribute: Example.com/numa}]}}
    gains: {}
  - case: bad constraints
    set: {spec.devices.constraints: [{requests: [r, r, r/s], matchAttribute: a.io/x-y}, {matchAttribute: /x},
        {matchAttribute: a.io/}, {}]}
    faults:
      - 'spec.devices.constraints[0].matchAttribute: Invalid value: "x-y": a valid C identifier must start
        with alphabetic character or ''_'', followed by*'
      - 'spec.devices.constraints[0].requests[1]: Duplicate value: "r"'
      - 'spec.devices.constraints[0].requests[2]: Invalid value: "r/s": must be the name of a request in
        the claim or the name of a request and a*'
      - 'spec.devices.constraints[1].matchAttribute: Required value: the domain must not be empty'
      - 'spec.devices.constraints[2].matchAttribute: Required value: the name must not be empty'
      - 'spec.devices.constraints[3]: Required value: exactly one of "matchAttribute" or "distinctAttribute"
        is required, but multiple*'
  - case: bad configuration
    set: {spec.devices.config: [{}, {requests: [q], opaque: {driver: a_b}}, {opaque: {driver: a.io, parameters: text}}]}
    faults:
      - 'spec.devices.config[0].opaque: Required value'
      - 'spec.devices.config[1].opaque.driver: Invalid value: "a_b": a lowercase RFC 1123 subdomain must
        consist of lower case alphanumeric*'
      - 'spec.devices.config[1].opaque.parameters: Required value'
      - 'spec.devices.config[1].requests[0]: Invalid value: "q": must be the name of a request in the claim
        or the name of a request and a*'
      - 'spec.devices.config[2].opaque.parameters: Invalid value: "<value omitted>": must be a valid JSON
        object'
  - case: empty parameters
    set: {spec.devices.config: [{opaque: {driver: a.io, parameters: {}}}]}
    gains: {}
  - case: admin access
    set: {spec.devices.requests.0.exactly.adminAccess: true}
    faults:
      - 'spec.devices.requests[0].adminAccess: Forbidden: admin access to devices requires the `resource.kubernetes.io/admin-access:
        true` label*'
  - case: admin access declined
    set: {spec.devices.requests.0.exactly.adminAccess: false}
    gains: {}
  - case: admin access where allowed
    set: {metadata.namespace: admin, spec.devices.requests.0.exactly.adminAccess: true}
    gains: {}
  - case: changed spec
    then:
      - {spec.devices.requests.0.exactly.count: 2}
    faults:
      - 'spec: Invalid value*: field is immutable'
  - case: allocation
    then:
      - {status.allocation: {devices: {results: [{request: r, driver: a.io, pool: p, device: d}], config: [
              {source: FromClass, opaque: {driver: a.io, parameters: {}}}]}}}
    gains: {}
  - case: bad allocation
    then:
      - {status.allocation: {devices: {results: [{request: r/s, driver: '', pool: a//b, device: D, shareID: x}],
            config: [{source: Elsewhere}]}, nodeSelector: {}}}
    faults:
      - 'status.allocation.devices.config[0].opaque: Required value'
      - 'status.allocation.devices.config[0].source: Unsupported value: "Elsewhere": supported values: "FromClaim",
        "FromClass"'
      - 'status.allocation.devices.results[0].device: Invalid value: "D": a lowercase RFC 1123 label must
        consist of lower case alphanumeric characters*'
      - 'status.allocation.devices.results[0].driver: Invalid value: "": a lowercase RFC 1123 subdomain
        must consist of lower case alphanumeric*'
      - 'status.allocation.devices.results[0].driver: Required value'
      - 'status.allocation.devices.results[0].pool: Invalid value: "": a lowercase RFC 1123 subdomain must
        consist of lower case alphanumeric*'
      - 'status.allocation.devices.results[0].request: Invalid value: "r/s": must be the name of a request
        in the claim or the name of a request and a*'
      - 'status.allocation.devices.results[0].shareID: Invalid value: "x": error validating uid: invalid
        UUID length: 1'
      - 'status.allocation.nodeSelector.nodeSelectorTerms: Required value: must have at least one node selector
        term'
  - case: 33 results
    then:
      - {status.allocation.devices.results: {$times: 33, $item: {request: r, driver: a.io, pool: p, device: d$i}}}
    faults:
      - 'status.allocation.devices.results: Too many: 33: must have at most 32 items'
  - case: admin result
    then:
      - {status.allocation.devices.results: [{request: r, driver: a.io, pool: p, device: d, adminAccess: true}]}
    faults:
      - 'status.allocation.devices.results[0].adminAccess: Forbidden: admin access to devices requires the
        `resource.kubernetes.io/admin-access: true` label*'
  - case: consumer without a uid
    then:
      - {status.allocation.devices.results: [{request: r, driver: a.io, pool: p, device: d}], status.reservedFor: [
          {resource: pods, name: p}]}
    faults:
      - 'status.reservedFor[0].uid: Required value'
  - case: status leaves finalizers alone
    then:
      - {status.allocation.devices.results: [{request: r, driver: a.io, pool: p, device: d}], metadata.finalizers: [
          a.io/hold]}
    gains: {metadata.finalizers: null}
  - case: device status
    then:
      - {status.allocation.devices.results: [{request: r, driver: a.io, pool: p, device: d}], status.devices: [
          {driver: a.io, pool: p, device: d, data: {a: 1}, networkData: {ips: [10.0.0.5/24]}, conditions: [
              {type: Ready, status: 'True', reason: Up, lastTransitionTime: '2025-01-01T00:00:00Z'}]}]}
    gains: {status.devices.0.conditions.0.message: ''}
  - case: bad device status
    then:
      - {status.allocation.devices.results: [{request: r, driver: a.io, pool: p, device: d}], status.devices: [
          {driver: a.io, pool: p, device: d, data: [1], networkData: {ips: [10.0.0.5]}, conditions: [
              {type: Ready, status: Up}]}, {driver: a.io, pool: p, device: d}]}
    faults:
      - 'status.devices[0].conditions[0].lastTransitionTime: Required value'
      - 'status.devices[0].conditions[0].reason: Required value'
      - 'status.devices[0].conditions[0].status: Unsupported value: "Up": supported values: "False", "True",
        "Unknown"'
      - 'status.devices[0].data: Invalid value: "<value omitted>": must be a valid JSON object'
      - 'status.devices[0].networkData.ips[0]: Invalid value: "10.0.0.5": must be a valid address in CIDR
        form,*'
      - 'status.devices[1].deviceID: Duplicate value*'
  - case: device status goes with its allocation
    then:
      - {status.allocation.devices.results: [{request: r, driver: a.io, pool: p, device: d}], status.devices: [
          {driver: a.io, pool: p, device: d}]}
      - {status.allocation: null}
    gains: {status.devices: null}
---
object: {apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: a, namespace: default},
  spec: {spec: {devices: {requests: [{name: r, exactly: {deviceClassName: x}}]}}}}
gains: {spec.metadata: {}, spec.spec.devices.requests.0.exactly.allocationMode: ExactCount, spec.spec.devices.requests.0.exactly.count: 1}
cases:
  - case: template with labels
    set: {spec.metadata: {labels: {a: b}}}
    gains: {}
  - case: template with a name
    set: {spec.metadata: {name: x, labels: {a: b c}}}
    faults:
      - 'spec.metadata.labels: Invalid value: "b c": a valid label must be an empty string or consist of
        alphanumeric characters,*'
      - 'spec.metadata.name: Forbidden: cannot be set'
  - case: template with admin access
    set: {spec.spec.devices.requests.0.exactly.adminAccess: true}
    faults:
      - 'spec.devices.requests[0].adminAccess: Forbidden: admin access to devices requires the `resource.kubernetes.io/admin-access:
        true` label*'
