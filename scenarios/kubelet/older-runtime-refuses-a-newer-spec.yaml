apiVersion: fauxlet/v1
kind: Scenario
description: Extra groups need version 0.7.0 of the CDI spec, so a runtime that knows only 0.6.0 cannot resolve the device.
cluster: {runtime: {cdiVersion: 0.6.0}}
drivers: [{name: card.example.com, devices: 1, edits: {additionalGids: [44]}}]
steps:
  - apply: manifests/card-user.yaml
  - expect: {container: {pod: user, message: {$contains: unresolvable CDI devices}}}
