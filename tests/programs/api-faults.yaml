apiVersion: fauxlet/v1
kind: Scenario
name: api-faults
description: Faults strike an outside program's requests and watches as they do those of linked code.
programs:
  shell: {host: true, name: client}
steps:
  - fault: {api: client, verb: get, resource: configmaps, error: out of order, times: 1}
  - fault: {api: container/default/client/*, verb: create, lostReply: true, times: 1}
  - fault: {api: client, verb: watch, error: no watching, times: 1}
  - fault: {watch: client, resource: configmaps, delay: 300ms, times: 1}
  - fault: {api: client, verb: delete, crash: true}
  - apply:
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: client}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
        subjects: [{kind: ServiceAccount, name: default}]
      - {apiVersion: v1, kind: ConfigMap, metadata: {name: first, labels: {app: client}}}
      - apiVersion: v1
        kind: Pod
        metadata: {name: client}
        spec:
          restartPolicy: Never
          containers:
            - name: main
              image: shell
              command:
                - bash
                - -c
                - |
                  cd /var/run/secrets/kubernetes.io/serviceaccount
                  api() {
                    curl -sN --cacert ca.crt -H "Authorization: Bearer $(<token)" -H 'Content-Type: application/json' \
                      "https://kubernetes.default.svc/api/v1/namespaces/default/configmaps$1" "${@:2}"
                  }
                  api /first | jq -r .message
                  api '' -d '{"metadata": {"name": "second", "labels": {"app": "client"}}}' || echo no reply
                  api '?watch=true' | jq -r .object.message
                  head -n 2 < <(api '?watch=true&labelSelector=app') | jq -r .object.metadata.name
                  api /first -X DELETE
                  sleep 600
  - expect: {container: {pod: client, state: terminated}}
  - expect: {container: {exitCode: 137, log: "out of order\nno reply\nno watching\nfirst\nsecond\n"}}
    within: 1s
  - expect: {object: {kind: ConfigMap, metadata: {name: first}}}
    count: 0
