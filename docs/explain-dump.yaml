# Three pods of a Kubernetes 1.34 cluster, for explain.md. Fields that do not matter have been left out.
apiVersion: v1
items:
  - apiVersion: v1
    kind: Pod
    metadata:
      name: job-a
      namespace: default
      uid: 8bfa0879-9870-4828-bc39-ac31171d8645
    spec:
      containers:
        - image: app:1
          name: main
          resources:
            claims:
              - name: dev
      nodeName: n1
      resourceClaims:
        - name: dev
          resourceClaimName: job-a-dev
    status:
      containerStatuses:
        - name: main
          state:
            running:
              startedAt: '2026-12-25T02:56:48Z'
      phase: Running
  - apiVersion: v1
    kind: Pod
    metadata:
      name: job-b
      namespace: default
      uid: 29fe8ab4-b7ed-4f3b-9fc1-cac6a517f9dc
    spec:
      containers:
        - image: app:1
          name: main
          resources: {}
      nodeName: n1
      resourceClaims:
        - name: dev
          resourceClaimName: job-b-dev
    status:
      containerStatuses:
        - name: main
          state:
            running:
              startedAt: '2026-12-25T02:56:49Z'
      phase: Running
  - apiVersion: v1
    kind: Pod
    metadata:
      name: job-c
      namespace: default
      uid: 301cd539-b153-41c3-ba71-a880652d6cf9
    spec:
      containers:
        - image: app:1
          name: main
          resources:
            claims:
              - name: dev
      resourceClaims:
        - name: dev
          resourceClaimName: job-c-dev
    status:
      conditions:
        - message: '0/1 nodes are available: 1 cannot allocate all claims. still not schedulable, preemption: 0/1 nodes are
            available: 1 Preemption is not helpful for scheduling.'
          reason: Unschedulable
          status: 'False'
          type: PodScheduled
      phase: Pending
  - apiVersion: resource.k8s.io/v1
    kind: ResourceClaim
    metadata:
      name: job-a-dev
      namespace: default
      uid: 1da72b50-7e77-483d-8c84-f8ffc5e28725
      finalizers:
        - resource.kubernetes.io/delete-protection
    spec:
      devices:
        requests:
          - exactly:
              allocationMode: ExactCount
              count: 1
              deviceClassName: gpu.example.com
              selectors:
                - cel:
                    expression: device.attributes['gpu.example.com'].model == 'big'
            name: one
    status:
      allocation:
        devices:
          results:
            - device: d0
              driver: gpu.example.com
              pool: n1
              request: one
        nodeSelector:
          nodeSelectorTerms:
            - matchFields:
                - key: metadata.name
                  operator: In
                  values:
                    - n1
      reservedFor:
        - name: job-a
          resource: pods
          uid: 8bfa0879-9870-4828-bc39-ac31171d8645
  - apiVersion: resource.k8s.io/v1
    kind: ResourceClaim
    metadata:
      name: job-b-dev
      namespace: default
      uid: 33f00ae4-fd5b-464f-adb4-a58798be539a
      finalizers:
        - resource.kubernetes.io/delete-protection
    spec:
      devices:
        requests:
          - exactly:
              allocationMode: ExactCount
              count: 1
              deviceClassName: gpu.example.com
            name: one
    status:
      allocation:
        devices:
          results:
            - device: d1
              driver: gpu.example.com
              pool: n1
              request: one
        nodeSelector:
          nodeSelectorTerms:
            - matchFields:
                - key: metadata.name
                  operator: In
                  values:
                    - n1
      reservedFor:
        - name: job-b
          resource: pods
          uid: 29fe8ab4-b7ed-4f3b-9fc1-cac6a517f9dc
  - apiVersion: resource.k8s.io/v1
    kind: ResourceClaim
    metadata:
      name: job-c-dev
      namespace: default
      uid: a24c3c8a-00b7-4612-b72d-ecf42bd25fd7
    spec:
      devices:
        requests:
          - exactly:
              allocationMode: ExactCount
              count: 1
              deviceClassName: gpu.example.com
              selectors:
                - cel:
                    expression: device.attributes['gpu.example.com'].model == 'big'
            name: one
    status: {}
  - apiVersion: resource.k8s.io/v1
    kind: ResourceSlice
    metadata:
      name: n1-gpu.example.com
      uid: cd90b861-6d3e-4467-9dd9-089b5664b60c
    spec:
      devices:
        - attributes:
            model:
              string: big
          name: d0
        - attributes:
            model:
              string: small
          name: d1
        - attributes:
            model:
              string: small
          name: d2
      driver: gpu.example.com
      nodeName: n1
      pool:
        generation: 1
        name: n1
        resourceSliceCount: 1
  - apiVersion: resource.k8s.io/v1
    kind: DeviceClass
    metadata:
      name: gpu.example.com
      uid: eb9efed6-f39c-42d1-bd94-abdc172eabe2
    spec:
      selectors:
        - cel:
            expression: device.driver == 'gpu.example.com'
  - apiVersion: v1
    kind: Node
    metadata:
      name: n1
      uid: c69d1194-f181-460a-8b5c-9b385a4a323b
    spec: {}
    status:
      allocatable:
        cpu: '2'
        memory: 24680164Ki
        pods: '110'
      conditions:
        - status: 'True'
          type: Ready
  - apiVersion: v1
    eventTime: '2026-12-25T02:56:50.521595Z'
    involvedObject:
      kind: Pod
      name: job-c
      namespace: default
      uid: 301cd539-b153-41c3-ba71-a880652d6cf9
    kind: Event
    message: '0/1 nodes are available: 1 cannot allocate all claims. still not schedulable, preemption: 0/1 nodes are available:
      1 Preemption is not helpful for scheduling.'
    metadata:
      name: job-c.18f45fbb96d2fccb
      namespace: default
      uid: e1f7f968-bb67-40a0-9b1a-d5157082ce30
    reason: FailedScheduling
  - apiVersion: v1
    eventTime: '2026-12-25T02:56:52.553893Z'
    involvedObject:
      kind: Pod
      name: job-c
      namespace: default
      uid: 301cd539-b153-41c3-ba71-a880652d6cf9
    kind: Event
    message: '0/1 nodes are available: 1 cannot allocate all claims. still not schedulable, preemption: 0/1 nodes are available:
      1 Preemption is not helpful for scheduling.'
    metadata:
      name: job-c.18f45fbc0ff557dd
      namespace: default
      uid: 401dcf1e-f92b-49f6-b05b-d7c5c1c35c3c
    reason: FailedScheduling
kind: List
