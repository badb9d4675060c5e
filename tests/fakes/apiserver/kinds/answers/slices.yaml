# Answers of Kubernetes 1.34.3; answers_test.cpp describes the format.
object: {apiVersion: resource.k8s.io/v1, kind: ResourceSlice, metadata: {name: a}, spec: {driver: a.io, nodeName: n1,
    pool: {name: p, resourceSliceCount: 1}, devices: [{name: d}]}}
gains: {metadata.generation: 1, spec.pool.generation: 0}
cases:
  - case: driver in capitals and a pool with slashes
    set: {spec.driver: GPU.Example.com, spec.pool.name: a/b.c}
    gains: {}
  - case: bad driver and pool
    set: {spec.driver: {$times: 64, $text: x}, spec.pool: {name: P, generation: -1}}
    faults:
      - 'spec.driver: Too long: may not be more than 63 bytes'
      - 'spec.pool.generation: Invalid value: -1: must be greater than or equal to zero'
      - 'spec.pool.name: Invalid value: "P": a lowercase RFC 1123 subdomain must consist of lower case alphanumeric*'
      - 'spec.pool.resourceSliceCount: Invalid value: 0: must be greater than zero'
  - case: no nodes
    set: {spec.nodeName: null}
    faults:
      - 'spec: Required value: exactly one of `nodeName`, `nodeSelector`, `allNodes`, `perDeviceNodeSelection`
        is*'
  - case: not all nodes
    set: {spec.allNodes: false}
    faults:
      - 'spec.allNodes: Invalid value: false: must be either unset or set to true'
  - case: two node terms
    set: {spec.nodeName: null, spec.nodeSelector: {nodeSelectorTerms: [{}, {}]}}
    faults:
      - 'spec.nodeSelector.nodeSelectorTerms: Invalid value*: must have exactly one node selector term'
  - case: nodes by device
    set: {spec.nodeName: null, spec.perDeviceNodeSelection: true, spec.devices.0.allNodes: true}
    gains: {}
  - case: device without nodes
    set: {spec.nodeName: null, spec.perDeviceNodeSelection: true}
    faults:
      - 'spec.devices[0]: Required value: exactly one of `nodeName`, `nodeSelector`, or `allNodes` is required
        when*'
  - case: device with nodes of its own
    set: {spec.devices.0.nodeName: n2}
    faults:
      - 'spec.devices[0]: Invalid value*: `nodeName`, `nodeSelector` and `allNodes` can only be set if*'
  - case: bad attributes
    set: {spec.devices.0.attributes: {none: {}, a.io/1x: {int: 1}, long: {string: {$times: 65, $text: x}},
        v: {version: 01.2.3}, a_name_of_more_than_thirty_two_bytes: {bool: true}}}
    faults:
      - 'spec.devices[0].attributes[a.io/1x]: Invalid value: "1x": a valid C identifier must start with
        alphabetic character or ''_'', followed by*'
      - 'spec.devices[0].attributes[a_name_of_more_than_thirty_two_bytes]: Too long: may not be more than
        32 bytes'
      - 'spec.devices[0].attributes[long].string: Too long: may not be more than 64 bytes'
      - 'spec.devices[0].attributes[none]: Required value: exactly one value must be specified'
      - 'spec.devices[0].attributes[v].version: Invalid value: "01.2.3": must be a string compatible with
        semver.org spec 2.0.0'
  - case: taint
    set: {spec.devices.0.taints: [{key: a.io/hot, effect: NoExecute}]}
    gains: {spec.devices.0.taints.0.timeAdded: <time>}
  - case: bad taints
    set: {spec.devices.0.taints: [{key: '', effect: None}, {key: a, value: b c}]}
    faults:
      - 'spec.devices[0].taints[0].effect: Unsupported value: "None": supported values: "NoExecute", "NoSchedule"'
      - 'spec.devices[0].taints[0].key: Invalid value: "": name part must be non-empty'
      - 'spec.devices[0].taints[0].key: Invalid value: "": name part must consist of alphanumeric characters,
        ''-'', ''_'' or ''.'', and must*'
      - 'spec.devices[0].taints[1].effect: Required value'
      - 'spec.devices[0].taints[1].value: Invalid value: "b c": a valid label must be an empty string or
        consist of alphanumeric characters,*'
  - case: five taints
    set: {spec.devices.0.taints: {$times: 5, $item: {key: k$i, effect: NoSchedule}}}
    faults:
      - 'spec.devices[0].taints: Too many: 5: must have at most 4 items'
  - case: counters
    set: {spec.sharedCounters: [{name: s, counters: {mem: {value: 1Gi}}}], spec.devices.0.consumesCounters: [
        {counterSet: s, counters: {mem: {value: 2Gi}}}]}
    gains: {}
  - case: unknown counters
    set: {spec.sharedCounters: [{name: s, counters: {Mem: {value: 1}}}, {name: s}], spec.devices.0.consumesCounters: [
        {counterSet: t, counters: {mem: {value: 1}}}]}
    faults:
      - 'spec.devices[0].consumesCounters[0].counterSet: Invalid value: "t": must reference a counterSet
        defined in the ResourceSlice sharedCounters'
      - 'spec.sharedCounters[0].counters[Mem]: Invalid value: "Mem": a lowercase RFC 1123 label must consist
        of lower case alphanumeric characters*'
      - 'spec.sharedCounters[1].counters: Required value'
      - 'spec.sharedCounters[1].name: Duplicate value: "s"'
  - case: unknown counter of a known set
    set: {spec.sharedCounters: [{name: s, counters: {mem: {value: 1}}}], spec.devices.0.consumesCounters: [
        {counterSet: s, counters: {cores: {value: 1}}}]}
    faults:
      - 'spec.devices[0].consumesCounters[0].counters: Invalid value: "cores": must reference a counter
        defined in the ResourceSlice sharedCounters'
  - case: 33 shared counters
    set: {spec.sharedCounters: {$times: 33, $item: {name: s$i, counters: {c: {value: 1}}}}}
    faults:
      - 'spec.sharedCounters: Invalid value: 33: the total number of shared counters must not exceed 32'
  - case: policy on an exclusive device
    set: {spec.devices.0.capacity: {mem: {value: 8, requestPolicy: {default: 1}}}}
    faults:
      - 'spec.devices[0].capacity[mem].requestPolicy: Forbidden: allowMultipleAllocations must be true'
  - case: range
    set: {spec.devices.0.allowMultipleAllocations: true, spec.devices.0.capacity: {mem: {value: 8, requestPolicy: {
            default: 3, validRange: {min: 1, max: 7, step: 2}}}}}
    gains: {spec.devices.0.capacity.mem.requestPolicy.default: '3', spec.devices.0.capacity.mem.requestPolicy.validRange.max: '7',
      spec.devices.0.capacity.mem.requestPolicy.validRange.min: '1', spec.devices.0.capacity.mem.requestPolicy.validRange.step: '2',
      spec.devices.0.capacity.mem.value: '8'}
  - case: bad range
    set: {spec.devices.0.allowMultipleAllocations: true, spec.devices.0.capacity: {mem: {value: 8, requestPolicy: {
            default: 1, validRange: {min: 2, max: 9, step: 8}}}}}
    faults:
      - 'spec.devices[0].capacity[mem].requestPolicy.validRange.max: Invalid value: "9": max is larger than
        capacity value: 8'
      - 'spec.devices[0].capacity[mem].requestPolicy.validRange.min: Invalid value: "1": default is less
        than min: 2'
      - 'spec.devices[0].capacity[mem].requestPolicy.validRange.step: Invalid value: "1": value is not a
        multiple of a given step (8) from (2)'
      - 'spec.devices[0].capacity[mem].requestPolicy.validRange.step: Invalid value: "8": one step 10 is
        larger than capacity value: 8'
      - 'spec.devices[0].capacity[mem].requestPolicy.validRange.step: Invalid value: "9": value is not a
        multiple of a given step (8) from (2)'
  - case: bad values
    set: {spec.devices.0.allowMultipleAllocations: true, spec.devices.0.capacity: {mem: {value: 8, requestPolicy: {
            default: 1, validValues: [9, 2, 2]}}}}
    faults:
      - 'spec.devices[0].capacity[mem].requestPolicy.validValues: Invalid value: "1": default value is not
        valid according to the requestPolicy'
      - 'spec.devices[0].capacity[mem].requestPolicy.validValues[0]: Invalid value: "9": option is larger
        than capacity value: 8'
      - 'spec.devices[0].capacity[mem].requestPolicy.validValues[1]: Invalid value: "2": values must be
        sorted in ascending order'
      - 'spec.devices[0].capacity[mem].requestPolicy.validValues[2]: Duplicate value: "2"'
  - case: incomplete policies
    set: {spec.devices.0.allowMultipleAllocations: true, spec.devices.0.capacity: {a: {value: 8, requestPolicy: {
            validValues: [1]}}, b: {value: 8, requestPolicy: {default: 1, validRange: {}}}, c: {value: 8,
          requestPolicy: {validValues: [1], validRange: {}}}}}
    faults:
      - 'spec.devices[0].capacity[a].requestPolicy.default: Required value: required when validValues is
        defined'
      - 'spec.devices[0].capacity[b].requestPolicy.validRange.min: Required value: required when validRange
        is defined'
      - 'spec.devices[0].capacity[c].requestPolicy: Forbidden: exactly one policy can be specified, cannot
        specify "validValues" and "validRange" at*'
  - case: binding conditions
    set: {spec.devices.0.bindsToNode: true, spec.devices.0.bindingConditions: [a.io/up], spec.devices.0.bindingFailureConditions: [
        a.io/down]}
    gains: {}
  - case: binding conditions alone
    set: {spec.devices.0.bindingConditions: [up, up]}
    faults:
      - 'spec.devices[0].bindingConditions[1]: Duplicate value: "up"'
      - 'spec.devices[0].bindingFailureConditions: Invalid value*: bindingFailureConditions are required
        to use bindingConditions'
  - case: binding conditions that overlap
    set: {spec.devices.0.bindingConditions: [up], spec.devices.0.bindingFailureConditions: [up]}
    faults:
      - 'spec.devices[0].bindingFailureConditions[0]: Invalid value: "up": bindingFailureConditions must
        not overlap with bindingConditions'
  - case: new generation
    then:
      - {spec.pool.generation: 2}
    gains: {metadata.generation: 2}
  - case: moved slice
    then:
      - {spec.nodeName: n2}
    faults:
      - 'spec.nodeName: Invalid value: "n2": field is immutable'
---
object: {apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: a}, spec: {}}
gains: {metadata.generation: 1}
cases:
  - case: extended resource
    set: {spec.extendedResourceName: a.io/gpu}
    gains: {}
  - case: native resource
    set: {spec.extendedResourceName: kubernetes.io/gpu, spec.config: [{}]}
    faults:
      - 'spec.config[0].opaque: Required value'
      - 'spec.extendedResourceName: Invalid value: "kubernetes.io/gpu": must be a valid extended resource
        name'
---
object: {apiVersion: resource.k8s.io/v1alpha3, kind: DeviceTaintRule, metadata: {name: a}, spec: {taint: {key: a,
      effect: NoSchedule}}}
gains: {metadata.generation: 1, spec.taint.timeAdded: <time>}
cases:
  - case: rule for one device
    set: {spec.deviceSelector: {driver: a.io, pool: p, device: d}}
    gains: {}
  - case: bad rule
    set: {spec.deviceSelector: {driver: '', device: D, deviceClassName: C}, spec.taint.effect: null}
    faults:
      - 'spec.deviceSelector.device: Invalid value: "D": a lowercase RFC 1123 label must consist of lower
        case alphanumeric characters*'
      - 'spec.deviceSelector.deviceClassName: Invalid value: "C": a lowercase RFC 1123 subdomain must consist
        of lower case alphanumeric*'
      - 'spec.deviceSelector.driver: Invalid value: "": a lowercase RFC 1123 subdomain must consist of lower
        case alphanumeric*'
      - 'spec.deviceSelector.driver: Required value'
      - 'spec.taint.effect: Required value'
