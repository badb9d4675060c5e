apiVersion: fauxlet/v1
kind: Scenario
description: With setHostnameAsFQDN, a name of more than 64 characters does not fit the kernel.
steps:
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: a-pod-whose-name-is-rather-long}
      spec: {subdomain: and-so-is-its-subdomain, setHostnameAsFQDN: true, containers: [{name: main, image: app}]}
  - expect: {event: {reason: FailedCreatePodSandBox, message: {$contains: "is too long (64 characters is the max, 81 characters requested)"}}}
  - {expect: {container: {created: false}}, for: 1m}
