apiVersion: fauxlet/v1
kind: Scenario
description: A runtime with CDI switched off starts the container without its prepared device, and says nothing.
cluster: {runtime: {cdi: false}}
drivers: [{name: card.example.com, devices: 1, edits: {env: [CARD=yes]}}]
steps:
  - apply: manifests/card-user.yaml
  - expect: {container: {pod: user, state: running, cdiDevices: [], env: {CARD: null}}}
