apiVersion: fauxlet/v1
kind: Scenario
drivers: [{name: gpu.example.com, devices: 2}]
programs:
  shell: {exec: /bin/sh}
steps: []
