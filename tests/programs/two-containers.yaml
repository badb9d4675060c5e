apiVersion: fauxlet/v1
kind: Scenario
name: two-containers
description: A fault that names one container of a pod leaves the other's requests alone.
programs:
  shell: {host: true}
steps:
  - fault: {api: container/default/pair/second, error: out of order}
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: pair}
      spec:
        restartPolicy: Never
        containers:
          - name: first
            image: shell
            command: &ask
              - bash
              - -c
              - |
                cd /var/run/secrets/kubernetes.io/serviceaccount
                curl -s --cacert ca.crt -H "Authorization: Bearer $(<token)" -H 'Content-Type: application/json' -d '{}' \
                  https://kubernetes.default.svc/apis/authentication.k8s.io/v1/selfsubjectreviews |
                  jq -r '.message // .status.userInfo.username'
          - {name: second, image: shell, command: *ask}
  - expect: {container: {name: first, log: "system:serviceaccount:default:default\n"}}
  - expect: {container: {name: second, log: "out of order\n"}}
