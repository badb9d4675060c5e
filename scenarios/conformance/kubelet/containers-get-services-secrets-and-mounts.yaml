apiVersion: fauxlet/v1
kind: Scenario
description: >
  A container's variables come from services, secrets and the pod itself, and its mounts from the pod's directory on
  the node. A missing key, a bad image name and a forbidden root each hold only their own container.
steps:
  - apply:
      - apiVersion: v1
        kind: Service
        metadata: {name: my-db}
        spec: {ports: [{name: sql-main, port: 5432}, {name: stats, port: 8125, protocol: UDP}]}
      - {apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {user: ada}}
      - {apiVersion: v1, kind: ConfigMap, metadata: {name: conf}, data: {app.ini: "[main]"}}
  - wait: 1s
  - apply:
      - apiVersion: v1
        kind: Pod
        metadata: {name: web, annotations: {note: hello}}
        spec:
          volumes:
            - {name: scratch, emptyDir: {}}
            - {name: conf, configMap: {name: conf}}
            - {name: login, secret: {secretName: login}}
            - {name: facts, downwardAPI: {items: [{path: name, fieldRef: {fieldPath: metadata.name}}]}}
            - {name: maybe, configMap: {name: absent, optional: true}}
            - {name: unused, configMap: {name: absent}}
          containers:
            - name: main
              image: app
              resources: {limits: {cpu: 1500m, memory: 64Mi}}
              envFrom: [{prefix: LOGIN_, secretRef: {name: login}}, {secretRef: {name: absent, optional: true}}]
              env:
                - {name: URL, value: "db://$(LOGIN_user)@host:$(MY_DB_SERVICE_PORT)"}
                - {name: NOTE, valueFrom: {fieldRef: {fieldPath: "metadata.annotations['note']"}}}
                - {name: ACCOUNT, valueFrom: {fieldRef: {fieldPath: spec.serviceAccountName}}}
                - {name: IP, valueFrom: {fieldRef: {fieldPath: status.podIP}}}
                - {name: CORES, valueFrom: {resourceFieldRef: {resource: limits.cpu}}}
                - {name: BYTES, valueFrom: {resourceFieldRef: {resource: requests.memory}}}
                - {name: BLANK}
              volumeMounts:
                - {name: scratch, mountPath: /scratch}
                - {name: conf, mountPath: /etc/app.ini, subPath: app.ini}
                - {name: login, mountPath: /login}
                - {name: facts, mountPath: /facts}
                - {name: maybe, mountPath: /maybe}
            - {name: keyless, image: app, env: [{name: PASSWORD, valueFrom: {secretKeyRef: {name: login, key: password}}}]}
            - {name: misspelt, image: App}
            - {name: rooted, image: app, securityContext: {runAsNonRoot: true, runAsUser: 0}}
            - {name: pathless, image: app, volumeMounts: [{name: scratch, mountPath: /logs, subPathExpr: $(NOWHERE)}]}
      - apiVersion: v1
        kind: Pod
        metadata: {name: plain}
        spec:
          hostNetwork: true
          enableServiceLinks: false
          automountServiceAccountToken: false
          containers: [{name: main, image: "app:1", imagePullPolicy: Never}]
  - expect:
      container:
        pod: web
        name: main
        state: running
        env:
          URL: db://ada@host:5432
          NOTE: hello
          ACCOUNT: default
          IP: "${{ pod/web .status.podIP }}"
          CORES: "2"
          BYTES: "67108864"
          BLANK: ""
          MY_DB_SERVICE_HOST: "${{ service/my-db .spec.clusterIP }}"
          MY_DB_SERVICE_PORT_SQL_MAIN: "5432"
          MY_DB_PORT: "tcp://${{ service/my-db .spec.clusterIP }}:5432"
          MY_DB_PORT_8125_UDP_PROTO: udp
          KUBERNETES_SERVICE_PORT: "443"
        mounts:
          /scratch: "/var/lib/kubelet/pods/${{ pod/web .metadata.uid }}/volumes/kubernetes.io~empty-dir/scratch"
          /etc/app.ini: {$contains: /volume-subpaths/conf/main/1}
          /login: {$contains: kubernetes.io~secret/login}
          /facts: {$contains: kubernetes.io~downward-api/facts}
          /maybe: {$contains: kubernetes.io~configmap/maybe}
          /etc/hosts: {$contains: etc-hosts}
          /dev/termination-log: {$contains: /containers/main/}
          /var/run/secrets/kubernetes.io/serviceaccount: {$contains: kubernetes.io~projected/kube-api-access-}
    within: 20s
  - expect: {container: {name: keyless, reason: CreateContainerConfigError, message: couldn't find key password in Secret default/login}}
  - expect: {container: {name: misspelt, reason: InvalidImageName, message: {$contains: (library/App) must be lowercase}}}
    within: 20s
  - expect: {container: {name: rooted, reason: CreateContainerConfigError, message: {$contains: breaks non-root policy}}}
  - expect: {container: {name: pathless, reason: CreateContainerConfigError, message: missing value for NOWHERE}}
  - expect: {event: {about: pod/web, type: Warning, reason: Failed, message: "Error: missing value for NOWHERE"}}
  - expect: {object: {kind: Pod, metadata: {name: web}, status: {phase: Pending}}}
  - expect:
      container: {pod: plain, state: running, mounts: {$length: 2}, env: {MY_DB_SERVICE_HOST: null, KUBERNETES_SERVICE_PORT: "443"}}
  - patch: {kind: Secret, metadata: {name: login}, stringData: {password: secret}}
  - expect: {container: {name: keyless, state: running, restarts: 0, env: {PASSWORD: secret}}}
    within: 20s
