apiVersion: fauxlet/v1
kind: Scenario
description: >
  restricted names each right that a pod asks for and may not have.
steps:
  - install: openshift-scc
  - apply: manifests/tenant.yaml
  - patch:
      kind: DaemonSet
      metadata: {name: app, namespace: tenant}
      spec:
        template:
          spec:
            hostIPC: true
            securityContext:
              fsGroup: 7
              seLinuxOptions: {level: s0}
              seccompProfile: {type: Unconfined}
              sysctls: [{name: net.core.somaxconn, value: "1024"}]
            containers:
              - name: main
                image: app
                ports: [{containerPort: 80, hostPort: 80}]
                securityContext: {capabilities: {add: [NET_ADMIN]}}
  - expect:
      event:
        about: daemonset/app
        reason: FailedCreate
        message:
          $matches: "7 is not an allowed group.*must be s0:c25,c20.*Host IPC is not allowed.*unsafe sysctl.*\
            seccomp may not be set.*capability may not be added.*Host ports are not allowed"
