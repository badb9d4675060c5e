# Right: the container started while the driver's NRI plugin was down.
# check: fails 'nri-plugin-missed' explain pod/app -f $F
apiVersion: v1
kind: Node
metadata: {name: n1}
status:
  nodeInfo: {kubeletVersion: v1.34.3, containerRuntimeVersion: 'containerd://2.1.4'}
  allocatable: {cpu: '8', memory: 32Gi, pods: '110'}
  conditions:
  - {type: Ready, status: 'True'}
---
apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata: {name: gpu.example.com}
spec:
  selectors:
  - cel: {expression: device.driver == 'gpu.example.com'}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: s}
spec:
  driver: gpu.example.com
  nodeName: n1
  pool: {name: n1, generation: 1, resourceSliceCount: 1}
  devices:
  - {name: gpu-0}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata: {name: gpu, namespace: default, uid: c1}
spec:
  devices:
    requests:
    - name: one
      exactly: {deviceClassName: gpu.example.com, allocationMode: ExactCount, count: 1}
status:
  allocation:
    devices:
      results:
      - {request: one, driver: gpu.example.com, pool: n1, device: gpu-0}
  reservedFor:
  - {resource: pods, name: app, uid: p1}
---
apiVersion: v1
kind: Pod
metadata: {name: app, namespace: default, uid: p1}
spec:
  nodeName: n1
  resourceClaims:
  - {name: gpu, resourceClaimName: gpu}
  containers:
  - name: main
    image: app
    resources:
      claims:
      - {name: gpu}
status:
  phase: Running
  conditions:
  - {type: PodReadyToStartContainers, status: 'True'}
  containerStatuses:
  - name: main
    containerID: containerd://1
    state:
      running: {startedAt: '2026-01-01T00:10:00Z'}
---
apiVersion: v1
kind: Pod
metadata: {name: gpu-plugin-x, namespace: kube-system}
spec:
  nodeName: n1
  volumes: [{name: nri, hostPath: {path: /var/run/nri}}]
  containers: [{name: plugin, image: gpu-driver}]
status:
  phase: Running
  containerStatuses:
  - name: plugin
    state: {waiting: {reason: CrashLoopBackOff}}
    lastState: {terminated: {exitCode: 1, finishedAt: '2026-01-01T00:09:00Z'}}
