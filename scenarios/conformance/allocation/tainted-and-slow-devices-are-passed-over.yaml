apiVersion: fauxlet/v1
kind: Scenario
description: >
  A taint rule selects devices by class or by CEL. A request for all devices waits while one has a taint that it
  does not tolerate, and a device that needs binding conditions is the last resort.
cluster: {featureGates: {DRADeviceTaints: true, DRADeviceBindingConditions: true}}
drivers:
  - name: gpu.example.com
    devices:
      - {name: old, attributes: {year: {int: 2019}}}
      - {name: worn, attributes: {year: {int: 2022}}}
      - {name: new, attributes: {year: {int: 2025}}}
  - {name: net.example.com}
steps:
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: DeviceClass
        metadata: {name: old}
        spec:
          selectors: [{cel: {expression: "device.driver == 'gpu.example.com' && device.attributes['gpu.example.com'].year < 2020"}}]
      - apiVersion: resource.k8s.io/v1
        kind: DeviceClass
        metadata: {name: net.example.com}
        spec:
          selectors: [{cel: {expression: "device.driver == 'net.example.com'"}}]
      - apiVersion: resource.k8s.io/v1
        kind: ResourceSlice
        metadata: {name: attached}
        spec:
          driver: net.example.com
          pool: {name: attached, generation: 1, resourceSliceCount: 1}
          nodeName: n1
          devices: [{name: slow, bindingConditions: [Attached], bindingFailureConditions: [Failed]}]
      - apiVersion: resource.k8s.io/v1
        kind: ResourceSlice
        metadata: {name: built-in}
        spec:
          driver: net.example.com
          pool: {name: built-in, generation: 1, resourceSliceCount: 1}
          nodeName: n1
          devices: [{name: quick}]
  - wait: 1s
  - apply:
      - apiVersion: resource.k8s.io/v1alpha3
        kind: DeviceTaintRule
        metadata: {name: retired}
        spec:
          taint: {key: example.com/retired, effect: NoSchedule}
          deviceSelector:
            deviceClassName: old
      - apiVersion: resource.k8s.io/v1alpha3
        kind: DeviceTaintRule
        metadata: {name: worn}
        spec:
          taint: {key: example.com/worn, effect: NoSchedule}
          deviceSelector:
            selectors: [{cel: {expression: "device.attributes['gpu.example.com'].?year.orValue(0) == 2022"}}]
  - wait: 1s
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: all}
        spec:
          devices:
            requests:
              - name: gpus
                exactly:
                  deviceClassName: gpu.example.com
                  allocationMode: All
                  tolerations: [{key: example.com/worn, operator: Exists}]
      - apiVersion: v1
        kind: Pod
        metadata: {name: all}
        spec:
          resourceClaims: [{name: devices, resourceClaimName: all}]
          containers: [{name: main, image: app, resources: {claims: [{name: devices}]}}]
  - expect:
      object:
        kind: Pod
        metadata: {name: all}
        status: {conditions: [{reason: Unschedulable, message: {$contains: "cannot allocate all claims"}}]}
  - delete: pod/all
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: plain}
        spec:
          devices:
            requests: [{name: gpu, exactly: {deviceClassName: gpu.example.com}}]
      - apiVersion: v1
        kind: Pod
        metadata: {name: plain}
        spec:
          resourceClaims: [{name: devices, resourceClaimName: plain}]
          containers: [{name: main, image: app, resources: {claims: [{name: devices}]}}]
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: nic}
        spec:
          devices:
            requests: [{name: nic, exactly: {deviceClassName: net.example.com}}]
      - apiVersion: v1
        kind: Pod
        metadata: {name: nic}
        spec:
          resourceClaims: [{name: devices, resourceClaimName: nic}]
          containers: [{name: main, image: app, resources: {claims: [{name: devices}]}}]
  - expect: {claim: {name: plain, devices: [new]}}
  - expect: {claim: {name: nic, devices: [quick]}}
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: thrifty}
        spec:
          devices:
            requests:
              - name: gpu
                firstAvailable:
                  - {name: sound, deviceClassName: gpu.example.com}
                  - {name: worn, deviceClassName: gpu.example.com, tolerations: [{key: example.com/worn, operator: Exists}]}
      - apiVersion: v1
        kind: Pod
        metadata: {name: thrifty}
        spec:
          resourceClaims: [{name: devices, resourceClaimName: thrifty}]
          containers: [{name: main, image: app, resources: {claims: [{name: devices}]}}]
  - expect: {claim: {name: thrifty, requests: {gpu/worn: [worn]}}}
