apiVersion: fauxlet/v1
kind: Scenario
description: kubectl's streams reach a container, and a slow reader on either side holds the other back.
programs: {shell: {host: true}}
steps:
  - apply:
      - apiVersion: v1
        kind: Pod
        metadata: {name: web, labels: {app: web}}
        spec:
          terminationGracePeriodSeconds: 0
          containers:
            - name: main
              image: shell
              workingDir: /www
              command: [sh, -c, "echo page >'a b'; mkdir folder; head -c 40000000 /dev/zero >large; python3 -m http.server 8000 & python3 -m http.server -b 127.0.0.1 8001"]
              ports: [{name: web, containerPort: 8000}]
              readinessProbe: {exec: {command: [curl, -sf, "localhost:8000", "localhost:8001", --fail-early]}}
      - {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {selector: {app: web}, ports: [{name: http, port: 80, targetPort: web}]}}
      - apiVersion: v1
        kind: Pod
        metadata: {name: reader}
        spec: {restartPolicy: Never, containers: [{name: main, image: shell, command: [tr, a-z, A-Z], stdin: true, stdinOnce: true}]}
      - apiVersion: v1
        kind: Pod
        metadata: {name: console}
        spec: {restartPolicy: Never, containers: [{name: main, image: shell, command: [sh, -c, "read -r word; test -t 0 && echo got $word"], stdin: true, tty: true}]}
  - expect: {container: {ready: true}}
    count: 3

  - run: echo in | kubectl exec -i web -- sh -c 'cat; echo aside >&2; exit 3' 2>/dev/null || echo "code $?"
    output: "in\ncode 3"
  - run: kubectl exec web -- sh -c 'echo aside >&2' 2>&1 >/dev/null
    output: aside
  - run: kubectl exec web -- absent 2>&1 | grep -c 'executable file not found'
    output: "1"
  - name: a slow reader of the output
    run: kubectl exec web -- cat large | (sleep 40; wc -c)
    output: "40000000"
  - name: a slow reader of the input
    run: head -c 40000000 /dev/zero | kubectl exec -i web -- sh -c 'sleep 2; wc -c'
    output: "40000000"
  - name: a terminal
    run: |
      sleep 1 | script -qec "stty cols 91 rows 37; kubectl exec -it web -- sh -c 'until stty size | grep 91; do sleep 0.1; done; tty'" /dev/null |
        grep -aoE '37 91|/dev/pts/0'
    output: "37 91\n/dev/pts/0"

  - run: echo shout | kubectl attach -qi reader
    output: SHOUT
  - expect: {container: {pod: reader, exitCode: 0, log: "SHOUT\n"}}
  - run: (sleep 1; echo word; sleep 1) | script -qec 'kubectl attach -qit console' /dev/null | grep -ao 'got word'
    output: got word

  - name: port-forward, to a port that only the pod's loopback has
    run: |
      kubectl port-forward web 18001:8001 18002:9 2>&1 | {
        read -r _
        curl -sS --noproxy '*' 'localhost:18001/a%20b'
        curl -sS --noproxy '*' localhost:18001/large | (sleep 2; wc -c)
        curl -s --noproxy '*' localhost:18002 || true
        grep -om 1 'connection refused'
      }
    output: "page\n40000000\nconnection refused"

  - run: |
      for place in pods/web pods/web:8000 pods/http:web:8000 services/web:80 services/web:http; do
        kubectl get --raw "/api/v1/namespaces/default/$place/proxy/a%20b?c=d"
      done | uniq -c | xargs
    output: 5 page
  - run: kubectl get --raw /api/v1/namespaces/default/pods/web/proxy/large | (sleep 2; wc -c)
    output: "40000000"
  - name: a redirect stays behind the proxy
    run: kubectl get --raw /api/v1/namespaces/default/pods/web/proxy/folder | grep -om 1 'listing for /folder/'
    output: listing for /folder/
  - run: |
      for place in pods/web:9 services/web:81 services/absent; do
        kubectl get --raw "/api/v1/namespaces/default/$place/proxy/" 2>&1 || true
      done | grep -oE 'connection refused|no service port 81|not found'
    output: "connection refused\nno service port 81\nnot found"
  - run: kubectl --as nobody get --raw /api/v1/namespaces/default/pods/web/proxy/ 2>&1 | grep -o 'cannot get resource "pods/proxy"'
    output: cannot get resource "pods/proxy"
