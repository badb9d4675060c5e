apiVersion: fauxlet/v1
kind: Scenario
description: Readiness follows its probe both ways; a failing liveness or startup probe restarts the container at its threshold.
programs: {web: {builtin: web-server}}
steps:
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: web}
      spec:
        volumes: [{name: host, hostPath: {path: /srv, type: DirectoryOrCreate}}]
        containers:
          - name: main
            image: web
            ports: [{name: http, containerPort: 8080}]
            volumeMounts: [{name: host, mountPath: /host}]
            startupProbe: {httpGet: {path: /started, port: http}, periodSeconds: 1, failureThreshold: 5}
            readinessProbe: {httpGet: {path: /ready, port: http}, periodSeconds: 2, failureThreshold: 1}
            livenessProbe: {httpGet: {path: /alive, port: 8080}, periodSeconds: 10}
  - expect: {container: {pod: web, ready: true}}
    within: 5s
  - node: {name: n1, files: {/srv/ready: failing}}
  - expect: {container: {pod: web, ready: false, state: running, restarts: 0}}
    within: 3s
    for: 1m
  - expect: {event: {about: pod/web, reason: Unhealthy, message: {$contains: "Readiness probe failed: HTTP probe failed with statuscode: 503"}}}
  - node: {name: n1, files: {/srv/ready: null, /srv/alive: failing, /srv/started: failing}}
  - expect: {container: {pod: web, ready: true, restarts: 0}}
    within: 3s
    for: 15s
  - expect: {container: {pod: web, restarts: 1, ready: false}}
    within: 20s
  - expect: {event: {reason: Killing, message: "Container main failed liveness probe, will be restarted"}}
  - expect: {event: {reason: Killing, message: "Container main failed startup probe, will be restarted"}}
    within: 7s
  - expect: {container: {pod: web, reason: CrashLoopBackOff}}
