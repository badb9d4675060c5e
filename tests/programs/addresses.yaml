apiVersion: fauxlet/v1
kind: Scenario
name: addresses
description: A command reaches pods, nodes and Services at their addresses, and keeps this machine's loopback.
cluster: {nodes: 2}
programs:
  server: {exec: tools/listen}
steps:
  - apply:
      - apiVersion: v1
        kind: Pod
        metadata: {name: web, labels: {app: web}}
        spec:
          nodeName: n1
          containers:
            - {name: main, image: server, args: ["80"], ports: [{containerPort: 80, hostPort: 81}], readinessProbe: {tcpSocket: {port: 80}}}
      - apiVersion: v1
        kind: Pod
        metadata: {name: agent}
        spec:
          nodeName: n2
          hostNetwork: true
          containers: [{name: main, image: server, args: ["80"], ports: [{containerPort: 80}], readinessProbe: {tcpSocket: {port: 80}}}]
      - {apiVersion: v1, kind: Pod, metadata: {name: inert}, spec: {containers: [{name: main, image: app}]}}
      - apiVersion: v1
        kind: Service
        metadata: {name: web}
        spec: {type: NodePort, selector: {app: web}, ports: [{port: 8080, targetPort: 80, nodePort: 30080}]}
  - expect: {container: {ready: true}}
    count: 3
  - run: |
      get() { curl -sS --noproxy '*' -m 20 "$@"; }
      pod=${{ pod/web .status.podIP }} n1=${{ pod/web .status.hostIP }} n2=${{ pod/agent .status.podIP }}
      echo $(get $pod $n2 $n1:81 $n2:30080 ${{ service/web .spec.clusterIP }}:8080 "[::ffff:$pod]")
    output: web n2 web web web web
  # Bash's socket blocks, and is inherited.
  - run: bash -c 'exec 3<>/dev/tcp/${{ pod/web .status.podIP }}/80; printf "GET / HTTP/1.0\r\n\r\n" >&3; tail -n 1 <&3'
    output: web
  - run: |
      for place in ${{ pod/web .status.podIP }}/9 ${{ pod/inert .status.podIP }}/80 192.0.2.77/80 127.0.0.1/9; do
        LC_ALL=C bash -c ": </dev/tcp/$place" 2>&1 | sed -n '1s/.*: //p'
      done | tr '\n' ,
    output: Connection refused,Connection refused,No route to host,Connection refused,
  # This machine has no route to the pod, so a datagram that was sent from its network would fail.
  - run: python3 -c 'import socket as s; to = ("${{ pod/web .status.podIP }}", 9); udp = lambda:s.socket(type=s.SOCK_DGRAM); print(udp().sendto(b"a", to), udp().sendmsg([b"ab"], [], 0, to))'
    output: 1 2
  - name: a daemon that outlasts its step is still led there
    run: |
      folder=$(dirname "$KUBECONFIG"); mkfifo "$folder/go" "$folder/answer"
      setsid sh -c 'echo >"$0/go"; cat "$0/answer"; curl -sS --noproxy "*" -m 20 "$1" >"$0/go" 2>&1' "$folder" ${{ pod/web .status.podIP }} >/dev/null 2>&1 &
      cat "$folder/go"
  - run: folder=$(dirname "$KUBECONFIG"); echo >"$folder/answer"; cat "$folder/go"
    output: web
