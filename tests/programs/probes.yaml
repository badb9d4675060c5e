apiVersion: fauxlet/v1
kind: Scenario
name: probes
description: Probes reach real ports and run real commands.
programs:
  server: {exec: tools/listen}
  shell: {host: true}
steps:
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: well}
      spec:
        containers:
          - name: http
            image: server
            args: ["80"]
            ports: [{name: web, containerPort: 80}]
            startupProbe: {tcpSocket: {port: 80}, periodSeconds: 600}
            readinessProbe:
              httpGet: {port: web, path: /ready, httpHeaders: [{name: X-Probe, value: mine}]}
              periodSeconds: 600
          - name: https
            image: shell
            command:
              - sh
              - -c
              - |
                openssl req -x509 -newkey ed25519 -nodes -subj /CN=any -keyout /tmp/key -out /tmp/certificate
                exec openssl s_server -www -port 443 -key /tmp/key -cert /tmp/certificate
            readinessProbe: {httpGet: {port: 443, scheme: HTTPS}, periodSeconds: 600}
          - name: exec
            image: shell
            command: [sh, -c, "touch /tmp/up; sleep 1000"]
            env: [{name: FILE, value: /tmp/up}]
            securityContext: {runAsUser: 7}
            readinessProbe:
              exec: {command: [sh, -c, 'test -e $(FILE) -a "$FILE" = /tmp/up -a `id -u` = 7 -a `uname -n` = well']}
              periodSeconds: 600
  - name: a starting program is not left to wait for its probe's period
    expect: {container: {pod: well, ready: true}}
    count: 3
  - expect: {container: {name: http, log: {$matches: "(?s)GET /ready .*X-Probe: mine.*kube-probe/1"}}}
  - expect: {event: {about: pod/well, reason: Unhealthy}}
    count: 0

  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: ill}
      spec:
        containers:
          - name: sick
            image: server
            command: [sh, -c, "touch /tmp/sick; exec listen 80"]
            startupProbe: {tcpSocket: {port: 80}, periodSeconds: 600}
            livenessProbe: {httpGet: {port: 80}, periodSeconds: 1, timeoutSeconds: 60, failureThreshold: 1}
          - &idle {name: tcp, image: shell, command: [sleep, "1000"], readinessProbe: {tcpSocket: {port: 81}, periodSeconds: 1}}
          - {<<: *idle, name: grpc, readinessProbe: {grpc: {port: 82}, periodSeconds: 1}}
          - {<<: *idle, name: says-no, readinessProbe: {exec: {command: [sh, -c, "echo not yet; false"]}, periodSeconds: 1}}
          - {<<: *idle, name: hangs, readinessProbe: {exec: {command: [sleep, "1000"]}, periodSeconds: 1}}
          - {<<: *idle, name: lacks, readinessProbe: {exec: {command: [check]}, periodSeconds: 1}}
  - expect: {event: {message: "Liveness probe failed: HTTP probe failed with statuscode: 500"}}
  - expect: {container: {name: sick, restarts: {$not: 0}}}
  - expect: {event: {message: {$matches: "Readiness probe failed: dial tcp .*:81: connect: connection refused"}}}
  - expect: {event: {message: {$matches: 'failed to connect service ".*:82"'}}}
  - expect: {event: {message: {$contains: "Readiness probe failed: not yet"}}}
  - expect: {event: {message: {$contains: 'command timed out: "sleep 1000"'}}}
  - expect: {event: {message: {$contains: 'exec: "check": executable file not found in $PATH'}}}
  - expect: {container: {pod: ill, name: {$not: sick}, ready: true}}
    count: 0
  - name: six probes a second would make the end slow
    delete: pod/ill
