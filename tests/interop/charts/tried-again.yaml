apiVersion: fauxlet/v1
kind: Scenario
description: A helm step that is tried again installs the first revision, though an attempt was ended in its hook.
steps:
  - fault: {image: migrate, error: the registry is down, times: 2}
  - {helm: web, timeout: 20s, within: 5m}
  - {expect: {object: {kind: Secret, type: helm.sh/release.v1}}, count: 1}
  - expect: {object: {kind: Secret, metadata: {labels: {version: "1", status: deployed}}}}
  - {expect: {outcome: {kind: Secret}}, count: 0}
