apiVersion: fauxlet/v1
kind: Scenario
description: What a plugin writes into a tmpfs that it has mounted reaches the container, and goes with the pod.
programs:
  shell: {host: true}
steps:
  - apply: driver.yaml
  - apply:
      - {apiVersion: v1, kind: Secret, metadata: {name: words}, stringData: {greeting: hello}}
      - apiVersion: v1
        kind: Pod
        metadata: {name: reader}
        spec:
          restartPolicy: Never
          volumes: [{name: words, csi: {driver: dirs.example.com, readOnly: true, nodePublishSecretRef: {name: words}}}]
          containers:
            - name: main
              image: shell
              command: [sh, -c, 'echo "$(cat /words/greeting)"; ! touch /words/more']
              volumeMounts: [{name: words, mountPath: /words}]
  - expect: {container: {pod: reader, exitCode: 0, log: {$contains: hello reader}}}
  - expect: {call: {method: NodeUnpublishVolume, failed: false}}
  - expect: {file: {path: {$contains: greeting}}}
    count: 0
