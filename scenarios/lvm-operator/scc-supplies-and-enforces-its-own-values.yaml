apiVersion: fauxlet/v1
kind: Scenario
description: >
  An SCC's own user, groups, profile and capabilities become a pod's defaults, and it refuses others.
steps:
  - install: openshift-scc
  - apply:
      apiVersion: security.openshift.io/v1
      kind: SecurityContextConstraints
      metadata: {name: strict}
      priority: 20
      groups: ["system:serviceaccounts:tenant"]
      runAsUser: {type: MustRunAs, uid: 77}
      seLinuxContext: {type: RunAsAny}
      supplementalGroups: {type: MustRunAs, ranges: [{min: 10, max: 19}]}
      readOnlyRootFilesystem: true
      allowPrivilegeEscalation: false
      defaultAddCapabilities: [CHOWN]
      seccompProfiles: [runtime/default]
      forbiddenSysctls: ["kernel.*"]
  - apply: manifests/tenant.yaml
  - expect:
      object:
        kind: Pod
        spec:
          securityContext: {supplementalGroups: [10], seccompProfile: {type: RuntimeDefault}}
          containers:
            - securityContext:
                runAsUser: 77
                readOnlyRootFilesystem: true
                allowPrivilegeEscalation: false
                capabilities: {add: [CHOWN]}
  - patch:
      kind: DaemonSet
      metadata: {name: app, namespace: tenant}
      spec:
        template:
          spec:
            securityContext:
              seccompProfile: {type: Localhost, localhostProfile: own.json}
              sysctls: [{name: kernel.shm_rmid_forced, value: "1"}]
            containers:
              - name: main
                image: app
                securityContext: {runAsUser: 0, readOnlyRootFilesystem: false, allowPrivilegeEscalation: true}
  - expect:
      event:
        about: daemonset/app
        reason: FailedCreate
        message:
          $matches: "sysctl .kernel.shm_rmid_forced. is not allowed.*localhost/own.json is not an allowed seccomp.*\
            must be: 77.*ReadOnlyRootFilesystem must be set to true.*Allowing privilege escalation"
