apiVersion: fauxlet/v1
kind: Scenario
description: >
  More than 32 devices in a claim, a class whose selector fails, a request for all devices that breaks a
  constraint, and a pool that names a device twice are errors of the scheduler, which it retries.
drivers:
  - name: gpu.example.com
    devices: [{name: east, attributes: {side: {string: east}}}, {name: west, attributes: {side: {string: west}}}]
steps:
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: DeviceClass
        metadata: {name: broken}
        spec:
          selectors: [{cel: {expression: "device.attributes['gpu.example.com'].colour == 'red'"}}]
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: too-many}
        spec:
          devices:
            requests:
              - {name: some, exactly: {deviceClassName: gpu.example.com, count: 30}}
              - {name: more, exactly: {deviceClassName: gpu.example.com, count: 3}}
      - apiVersion: v1
        kind: Pod
        metadata: {name: too-many}
        spec:
          resourceClaims: [{name: devices, resourceClaimName: too-many}]
          containers: [{name: main, image: app, resources: {claims: [{name: devices}]}}]
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: bad-class}
        spec:
          devices:
            requests: [{name: gpu, exactly: {deviceClassName: broken}}]
      - apiVersion: v1
        kind: Pod
        metadata: {name: bad-class}
        spec:
          resourceClaims: [{name: devices, resourceClaimName: bad-class}]
          containers: [{name: main, image: app, resources: {claims: [{name: devices}]}}]
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: all-alike}
        spec:
          devices:
            requests: [{name: gpus, exactly: {deviceClassName: gpu.example.com, allocationMode: All}}]
            constraints: [{matchAttribute: gpu.example.com/side}]
      - apiVersion: v1
        kind: Pod
        metadata: {name: all-alike}
        spec:
          resourceClaims: [{name: devices, resourceClaimName: all-alike}]
          containers: [{name: main, image: app, resources: {claims: [{name: devices}]}}]
  - expect:
      object:
        kind: Pod
        metadata: {name: too-many}
        status:
          conditions:
            - reason: SchedulerError
              message: >-
                running "DynamicResources" filter plugin: claim default/too-many: number of requested devices 33
                exceeds the claim limit of 32
  - expect:
      object:
        kind: Pod
        metadata: {name: bad-class}
        status: {conditions: [{reason: SchedulerError, message: {$contains: "class broken: selector #0: CEL runtime error: no such key: colour"}}]}
  - expect:
      object:
        kind: Pod
        metadata: {name: all-alike}
        status:
          conditions:
            - reason: SchedulerError
              message: >-
                running "DynamicResources" filter plugin: claim default/all-alike, request gpus: cannot add device
                gpu.example.com/n1/west because a claim constraint would not be satisfied
  - delete: pod/too-many
  - delete: pod/bad-class
  - delete: pod/all-alike
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: DeviceClass
        metadata: {name: nic.example.com}
        spec:
          selectors: [{cel: {expression: "device.driver == 'nic.example.com'"}}]
      - apiVersion: resource.k8s.io/v1
        kind: ResourceSlice
        metadata: {name: twice-0}
        spec:
          driver: nic.example.com
          pool: {name: twice, generation: 1, resourceSliceCount: 2}
          nodeName: n1
          devices: [{name: port}]
      - apiVersion: resource.k8s.io/v1
        kind: ResourceSlice
        metadata: {name: twice-1}
        spec:
          driver: nic.example.com
          pool: {name: twice, generation: 1, resourceSliceCount: 2}
          nodeName: n1
          devices: [{name: port}]
  - wait: 1s
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: one}
        spec:
          devices:
            requests: [{name: nic, exactly: {deviceClassName: nic.example.com}}]
      - apiVersion: v1
        kind: Pod
        metadata: {name: one}
        spec:
          resourceClaims: [{name: devices, resourceClaimName: one}]
          containers: [{name: main, image: app, resources: {claims: [{name: devices}]}}]
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: all}
        spec:
          devices:
            requests: [{name: gpus, exactly: {deviceClassName: gpu.example.com, allocationMode: All}}]
      - apiVersion: v1
        kind: Pod
        metadata: {name: all}
        spec:
          resourceClaims: [{name: devices, resourceClaimName: all}]
          containers: [{name: main, image: app, resources: {claims: [{name: devices}]}}]
  - expect:
      object:
        kind: Pod
        metadata: {name: one}
        status:
          conditions:
            - reason: SchedulerError
              message: >-
                running "DynamicResources" filter plugin: pool twice is invalid: duplicate device name port
  - expect:
      object:
        kind: Pod
        metadata: {name: all}
        status: {conditions: [{reason: SchedulerError, message: {$contains: "resource pool nic.example.com/twice is currently invalid"}}]}
  - patch: {kind: ResourceSlice, metadata: {name: twice-1}, spec: {devices: [{name: other-port}]}}
  - expect: {claim: {name: one, pools: [twice]}}
  - expect: {claim: {name: all, devices: [east, west]}}
