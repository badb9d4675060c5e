apiVersion: fauxlet/v1
kind: Scenario
description: A device plugin's resource keeps its capacity for five minutes after the plugin has gone, and returns with it.
devicePlugins:
  - {resource: example.com/fpga, devices: 2}
steps:
  - stop: devicePlugin/example.com/fpga
  - expect: {object: {kind: Node, status: {capacity: {example.com/fpga: "2"}, allocatable: {example.com/fpga: "0"}}}}
    for: 4m50s
  - expect: {object: {kind: Node, status: {capacity: {example.com/fpga: "0"}}}}
    within: 20s
  - start: devicePlugin/example.com/fpga
  - expect: {object: {kind: Node, status: {capacity: {example.com/fpga: "2"}, allocatable: {example.com/fpga: "2"}}}}
