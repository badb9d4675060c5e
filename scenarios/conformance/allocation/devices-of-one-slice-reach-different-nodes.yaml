apiVersion: fauxlet/v1
kind: Scenario
description: >
  Each device of a slice may have nodes of its own. An allocation's selector joins those of its devices, and a
  device on a named node overrides them. A node that gains a label gains the devices that select it.
cluster:
  featureGates: {DRAPartitionableDevices: true}
  nodes: [{name: n1, labels: {rack: red, row: front}}, {name: n2, labels: {rack: red, row: back}}]
drivers:
  - {name: net.example.com}
steps:
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: DeviceClass
        metadata: {name: net.example.com}
        spec:
          selectors: [{cel: {expression: "device.driver == 'net.example.com'"}}]
      - apiVersion: resource.k8s.io/v1
        kind: ResourceSlice
        metadata: {name: fabric}
        spec:
          driver: net.example.com
          pool: {name: fabric, generation: 1, resourceSliceCount: 1}
          perDeviceNodeSelection: true
          devices:
            - name: rack
              attributes: {role: {string: rack}}
              nodeSelector: {nodeSelectorTerms: [{matchExpressions: [{key: rack, operator: In, values: [red]}]}]}
            - name: row
              attributes: {role: {string: row}}
              nodeSelector: {nodeSelectorTerms: [{matchExpressions: [{key: row, operator: In, values: [back]}]}]}
            - name: far
              attributes: {role: {string: far}}
              nodeSelector: {nodeSelectorTerms: [{matchExpressions: [{key: site, operator: In, values: [remote]}]}]}
            - {name: global, attributes: {role: {string: global}}, allNodes: true}
            - {name: local, attributes: {role: {string: local}}, nodeName: n1}
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: joined}
        spec:
          devices:
            requests:
              - name: rack
                exactly:
                  deviceClassName: net.example.com
                  selectors: [{cel: {expression: "device.attributes['net.example.com'].role == 'rack'"}}]
              - name: row
                exactly:
                  deviceClassName: net.example.com
                  selectors: [{cel: {expression: "device.attributes['net.example.com'].role == 'row'"}}]
      - apiVersion: v1
        kind: Pod
        metadata: {name: joined}
        spec:
          resourceClaims: [{name: devices, resourceClaimName: joined}]
          containers: [{name: main, image: app, resources: {claims: [{name: devices}]}}]
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: pinned}
        spec:
          devices:
            requests:
              - name: global
                exactly:
                  deviceClassName: net.example.com
                  selectors: [{cel: {expression: "device.attributes['net.example.com'].role == 'global'"}}]
              - name: local
                exactly:
                  deviceClassName: net.example.com
                  selectors: [{cel: {expression: "device.attributes['net.example.com'].role == 'local'"}}]
      - apiVersion: v1
        kind: Pod
        metadata: {name: pinned}
        spec:
          resourceClaims: [{name: devices, resourceClaimName: pinned}]
          containers: [{name: main, image: app, resources: {claims: [{name: devices}]}}]
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata: {name: remote}
        spec:
          devices:
            requests:
              - name: far
                exactly:
                  deviceClassName: net.example.com
                  selectors: [{cel: {expression: "device.attributes['net.example.com'].role == 'far'"}}]
      - apiVersion: v1
        kind: Pod
        metadata: {name: remote}
        spec:
          resourceClaims: [{name: devices, resourceClaimName: remote}]
          containers: [{name: main, image: app, resources: {claims: [{name: devices}]}}]
  - expect: {object: {kind: Pod, metadata: {name: joined}, spec: {nodeName: n2}}}
  - expect:
      object:
        kind: ResourceClaim
        metadata: {name: joined}
        status:
          allocation:
            nodeSelector: {nodeSelectorTerms: [{matchExpressions: [{key: rack}, {key: row}], matchFields: []}]}
  - expect: {object: {kind: Pod, metadata: {name: pinned}, spec: {nodeName: n1}}}
  - expect:
      object:
        kind: ResourceClaim
        metadata: {name: pinned}
        status:
          allocation:
            nodeSelector: {nodeSelectorTerms: [{matchExpressions: [], matchFields: [{values: [n1]}]}]}
  - expect:
      object:
        kind: Pod
        metadata: {name: remote}
        status: {conditions: [{reason: Unschedulable, message: {$contains: "cannot allocate all claims"}}]}
  - patch: {kind: Node, metadata: {name: n2, labels: {site: remote}}}
  - expect: {object: {kind: Pod, metadata: {name: remote}, spec: {nodeName: n2}}}
