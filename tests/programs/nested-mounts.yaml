apiVersion: fauxlet/v1
kind: Scenario
description: A volume can be mounted inside that of a ConfigMap, which is read-only, and stays there when that changes.
programs:
  shell: {host: true}
steps:
  - apply:
      - {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {main.conf: old}}
      - apiVersion: v1
        kind: Pod
        metadata: {name: app}
        spec:
          terminationGracePeriodSeconds: 1
          volumes: [{name: settings, configMap: {name: settings}}, {name: extra, emptyDir: {}}]
          containers:
            - name: main
              image: shell
              volumeMounts: [{name: extra, mountPath: /etc/app/more/conf.d/}, {name: settings, mountPath: /etc/app/}]
              command: [sh, -c, 'cd /etc/app; echo kept >more/conf.d/x; while sleep 30; do echo $(cat main.conf) $(cat more/conf.d/x); done']
  - expect: {container: {log: {$contains: old kept}}}
  - patch: {kind: ConfigMap, metadata: {name: settings}, data: {main.conf: new}}
  - expect: {container: {log: {$contains: new kept}}}
