apiVersion: fauxlet/v1
kind: Scenario
description: An image without a USER runs as root, so runAsNonRoot needs a runAsUser beside it.
steps:
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: shell}
      spec:
        securityContext: {runAsNonRoot: true}
        containers:
          - {name: bare, image: "busybox:1.37"}
          - {name: numbered, image: "busybox:1.37", securityContext: {runAsUser: 1000}}
          - {name: exempt, image: "busybox:1.37", securityContext: {runAsNonRoot: false}}
  - expect:
      container:
        name: bare
        reason: CreateContainerConfigError
        message: {$matches: '^container has runAsNonRoot and image will run as root \(pod: "shell_default\(.+\)", container: bare\)$'}
  - expect: {container: {name: numbered, state: running}}
  - expect: {container: {name: exempt, state: running}}
