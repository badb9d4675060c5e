apiVersion: fauxlet/v1
kind: Scenario
name: network
description: Pods have ports of their own, and reach each other, Services and the API server, as themselves.
cluster: {nodes: 2}
programs:
  server: {exec: tools/listen}
  shell: {host: true}
steps:
  - apply:
      - &server
        apiVersion: v1
        kind: Pod
        metadata: {name: one, labels: {app: web}}
        spec:
          nodeName: n1
          containers:
            - name: main
              image: server
              args: ["8080"]
              ports: [{name: web, containerPort: 8080}]
              readinessProbe: {tcpSocket: {port: web}}
      - {<<: *server, metadata: {name: two, labels: {app: web}}}
      - apiVersion: v1
        kind: Service
        metadata: {name: web}
        spec: {selector: {app: web}, ports: [{port: 80, targetPort: web}]}
      - {apiVersion: v1, kind: Service, metadata: {name: headless}, spec: {selector: {app: web}, clusterIP: None}}
      - apiVersion: v1
        kind: Pod
        metadata: {name: agent}
        spec:
          nodeName: n1
          hostNetwork: true
          containers: [{name: main, image: server, args: ["8080"], ports: [{containerPort: 8080}], readinessProbe: {tcpSocket: {host: 127.0.0.1, port: 8080}}}]
  - expect: {container: {ready: true}}
    count: 3
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: client}
      spec:
        nodeName: n2
        restartPolicy: Never
        containers:
          - name: main
            image: shell
            env:
              - {name: POD, value: "${{ pod/two .status.podIP }}"}
              - {name: NODE, value: "${{ pod/agent .status.podIP }}"}
            command:
              - sh
              - -c
              - |
                echo "by address:" $(curl -sS $POD:8080 $NODE:8080)
                echo "by Service:" $( (curl -sS web; curl -sS web.default.svc.cluster.local) | sort)
                echo "headless: $(getent ahostsv4 headless | grep -c STREAM)"
                getent hosts absent || echo "no such name"
                cd /var/run/secrets/kubernetes.io/serviceaccount
                api() { curl -sS --cacert ca.crt -H "Authorization: Bearer $(cat token)" "$@"; }
                api -o /dev/null -w 'secrets: %{http_code}\n' https://kubernetes.default.svc/api/v1/secrets
                api -H 'Content-Type: application/json' -d '{"apiVersion":"authentication.k8s.io/v1","kind":"SelfSubjectReview"}' \
                  https://$KUBERNETES_SERVICE_HOST:$KUBERNETES_SERVICE_PORT/apis/authentication.k8s.io/v1/selfsubjectreviews |
                  tr -d ' \n' | grep -oE '"(username|[^"]*node-name)":\[?"[^"]*"' | sort
  - expect: {container: {pod: client, state: terminated}}
  - expect:
      container:
        pod: client
        log: |
          by address: two n1
          by Service: one two
          headless: 2
          no such name
          secrets: 403
          "authentication.kubernetes.io/node-name":["n2"
          "username":"system:serviceaccount:default:default"
    within: 1s
