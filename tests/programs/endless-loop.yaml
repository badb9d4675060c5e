apiVersion: fauxlet/v1
kind: Scenario
name: endless-loop
description: A program that keeps changing one object breaks `converges` in seconds, although each write costs it time.
violates: [converges]
programs:
  shell: {host: true}
steps:
  - apply:
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: client}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: edit}
        subjects: [{kind: ServiceAccount, name: default}]
      - {apiVersion: v1, kind: ConfigMap, metadata: {name: turn}}
      - apiVersion: v1
        kind: Pod
        metadata: {name: client}
        spec:
          containers:
            - name: main
              image: shell
              command:
                - bash
                - -c
                - |
                  cd /var/run/secrets/kubernetes.io/serviceaccount
                  for side in left right left right left right left right left right; do
                    flips+=(--next -s -o /dev/null --cacert ca.crt -H "Authorization: Bearer $(<token)" -X PATCH
                      -H 'Content-Type: application/merge-patch+json' -d '{"data": {"side": "'$side'"}}'
                      https://kubernetes.default.svc/api/v1/namespaces/default/configmaps/turn)
                  done
                  while sleep 0.5; do curl "${flips[@]:1}"; done
  - expect: {object: {kind: ConfigMap, data: {side: right}}}
