apiVersion: fauxlet/v1
kind: Scenario
name: webhook-draws-exact-lines
description: The webhook's limits on names, host paths and tolerations, from both sides.
steps:
  - install: module-operator
  - name: with "default", 41 characters
    apply:
      apiVersion: kmm.sigs.x-k8s.io/v1beta1
      kind: Module
      metadata: {name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}
      spec: {selector: {}}
  - apply:
      apiVersion: kmm.sigs.x-k8s.io/v1beta1
      kind: Module
      metadata: {name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}
      spec: {selector: {}}
    refused: {code: 403, message: {$contains: 42 characters}}
  - apply:
      apiVersion: kmm.sigs.x-k8s.io/v1beta1
      kind: Module
      metadata: {name: acme}
      spec: {selector: {}, devicePlugin: {container: {image: example.com/acme-plugin:1}}}
  - patch:
      kind: Module
      metadata: {name: acme}
      spec: {devicePlugin: {volumes: [{name: data, hostPath: {path: /var/lib/x}}]}}
  - patch:
      kind: Module
      metadata: {name: acme}
      spec: {devicePlugin: {volumes: [{name: data, hostPath: {path: /variable}}]}}
    refused: {message: {$contains: "is not within"}}
  - patch:
      kind: Module
      metadata: {name: acme}
      spec: {devicePlugin: {volumes: [{name: data, hostPath: {path: /var/../etc}}]}}
    refused: {message: {$contains: "is not within"}}
  - patch: {kind: Module, metadata: {name: acme}, spec: {tolerations: [{key: a, operator: Exists}]}}
  - patch: {kind: Module, metadata: {name: acme}, spec: {tolerations: [{key: a, operator: Exists, value: b}]}}
    refused: {message: {$contains: "value must be empty"}}
  - patch: {kind: Module, metadata: {name: acme}, spec: {tolerations: [{value: b}]}}
    refused: {message: {$contains: "operator must be Exists"}}
  - patch: {kind: Module, metadata: {name: acme}, spec: {tolerations: [{key: -a}]}}
    refused: {message: {$contains: "no qualified name"}}
  - patch: {kind: Module, metadata: {name: acme}, spec: {tolerations: [{key: a, tolerationSeconds: 5}]}}
    refused: {message: {$contains: "must be NoExecute"}}
  - patch: {kind: Module, metadata: {name: acme}, spec: {tolerations: [{key: a, operator: In}]}}
    refused: {message: {$contains: "neither Equal nor Exists"}}
  - patch: {kind: Module, metadata: {name: acme}, spec: {tolerations: [{key: a, value: b c}]}}
    refused: {message: {$contains: "no valid label value"}}
  - patch: {kind: Module, metadata: {name: acme}, spec: {tolerations: [{key: a, effect: Never}]}}
    refused: {message: {$contains: "is none of"}}
