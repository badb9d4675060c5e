apiVersion: fauxlet/v1
kind: Scenario
description: >
  A Go CSI driver registers on two nodes. Each start of a StatefulSet's pod adds a line to its volume, and the lines
  survive the pod's restart, the plugin's crash and a reboot.
cluster: {nodes: 2}
programs:
  shell: {host: true}
steps:
  - apply: driver.yaml
  - expect: {object: {kind: CSINode, spec: {drivers: [{name: dirs.example.com, topologyKeys: [dirs.example.com/node], allocatable: {count: 3}}]}}}
    count: 2
  - apply:
      apiVersion: apps/v1
      kind: StatefulSet
      metadata: {name: db}
      spec:
        replicas: 2
        selector: {matchLabels: {app: db}}
        template:
          metadata: {labels: {app: db}}
          spec:
            terminationGracePeriodSeconds: 1
            affinity:
              podAntiAffinity:
                requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: db}}}]
            containers:
              - name: main
                image: shell
                command: [sh, -c, 'echo $HOSTNAME >>/data/starts; echo "starts: $(grep -c $HOSTNAME /data/starts)"; sleep 100000']
                volumeMounts: [{name: data, mountPath: /data}]
        volumeClaimTemplates:
          - metadata: {name: data}
            spec: {storageClassName: dirs, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
  - expect: {container: {labels: {app: db}, log: {$contains: "starts: 1"}}}
    count: 2
  - delete: pod/db-0
  - expect: {container: {pod: db-0, log: {$contains: "starts: 2"}}}
  - name: The new plugin finds the mounts of the one that crashed, and takes them off.
    exit: {labels: {app: dirs}, code: 137}
  - delete: pod/db-0
  - expect: {container: {pod: db-0, log: {$contains: "starts: 3"}}}
  - expect: {container: {labels: {app: dirs}, restarts: 1, state: running}}
    count: 2
  - restart: node/n1
  - restart: node/n2
  - expect: {container: {pod: db-0, log: {$contains: "starts: 4"}}}
  - expect: {container: {pod: db-1, log: {$contains: "starts: 2"}}}
  - delete: statefulset/db
  - expect: {container: {labels: {app: db}}}
    count: 0
  - expect: {file: {path: /var/lib/dirs/data-db-0/starts, text: "db-0\ndb-0\ndb-0\ndb-0\n"}}
