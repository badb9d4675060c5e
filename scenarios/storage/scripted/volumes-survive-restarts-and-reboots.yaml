apiVersion: fauxlet/v1
kind: Scenario
description: >
  A restarted kubelet stages and publishes again without disturbing the container, and cleans up after a pod that went
  meanwhile. After a reboot the data is mounted anew.
csiDrivers:
  - {name: disk.example.com}
steps:
  - node: {name: n1, files: {/var/lib/csi/disk.example.com/one/greeting: hello}}
  - apply:
      - {apiVersion: v1, kind: PersistentVolume, metadata: {name: one}, spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], csi: {driver: disk.example.com, volumeHandle: one}}}
      - {apiVersion: v1, kind: PersistentVolume, metadata: {name: two}, spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], csi: {driver: disk.example.com, volumeHandle: two}, volumeMode: Block}}
      - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: one}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, volumeName: one}}
      - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: two}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, volumeName: two, volumeMode: Block}}
      - {apiVersion: v1, kind: Pod, metadata: {name: stays}, spec: {volumes: [{name: data, persistentVolumeClaim: {claimName: one}}], containers: [{name: main, image: app, volumeMounts: [{name: data, mountPath: /data}]}]}}
      - apiVersion: v1
        kind: Pod
        metadata: {name: goes}
        spec:
          volumes: [{name: data, persistentVolumeClaim: {claimName: two}}]
          containers: [{name: main, image: app, volumeDevices: [{name: data, devicePath: /dev/xvda}]}]
  - expect: {container: {state: running}}
    count: 2
  - expect: {container: {pod: goes, mounts: {/dev/xvda: {$contains: volumeDevices/publish/two/}}}}
  - expect: &greeting {file: {node: n1, path: "/var/lib/kubelet/pods/${{ pod/stays .metadata.uid }}/volumes/kubernetes.io~csi/one/mount/greeting", text: hello}}
  - stop: kubelet/n1
  - delete: pod/goes
    gracePeriod: 0
  - start: kubelet/n1
  - expect: {call: {method: NodeUnstageVolume, volume: two, failed: false}}
  - expect: {call: {method: NodeStageVolume, volume: one}}
    count: 2
  - expect: {container: {pod: stays, state: running, restarts: 0}}
  - restart: node/n1
  - expect: {container: {pod: stays, state: running, restarts: 1}}
  - expect: *greeting
