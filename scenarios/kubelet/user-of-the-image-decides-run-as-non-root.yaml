apiVersion: fauxlet/v1
kind: Scenario
description: Under runAsNonRoot, an image needs a USER that is a number other than 0.
programs:
  "numbered:*": {user: "65532:65532"}
  "named:*": {user: nonroot}
  "rooted:*": {user: 0}
  "nginx:unprivileged": {user: 101}
steps:
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: web}
      spec:
        securityContext: {runAsNonRoot: true}
        containers:
          - {name: numbered, image: "numbered:1"}
          - {name: named, image: "named:1"}
          - {name: overridden, image: "named:1", securityContext: {runAsUser: 1000}}
          - {name: rooted, image: "rooted:1"}
          - {name: official, image: "docker.io/library/nginx:1.29"}
          - {name: declared, image: "nginx:unprivileged"}
  - expect: {container: {name: named, reason: CreateContainerConfigError, message: {$contains: "non-numeric user (nonroot)"}}}
  - expect: {container: {name: {$anyOf: [rooted, official]}, message: {$contains: image will run as root}}}
    count: 2
  - expect: {container: {name: {$anyOf: [numbered, overridden, declared]}, state: running}}
    count: 3
