apiVersion: fauxlet/v1
kind: Scenario
description: The operator starts.
chaos: false
programs:
  "example.com/site-operator:*": {exec: ../bin/operator}
steps:
  - apply: ../config
  - expect: {container: {name: manager, log: {$contains: Starting workers}}}
