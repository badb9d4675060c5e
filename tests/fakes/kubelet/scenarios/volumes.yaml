apiVersion: fauxlet/v1
kind: Scenario
description: A volume follows its ConfigMap and its pod's labels, a subPath of it does not, and the files go with the pod.
programs: {cat: {builtin: file-reader}}
steps:
  - apply:
      - {apiVersion: v1, kind: ConfigMap, metadata: {name: conf}, data: {mode: slow}}
      - apiVersion: v1
        kind: Pod
        metadata: {name: web, labels: {tier: silver}}
        spec:
          volumes:
            - {name: conf, configMap: {name: conf}}
            - {name: facts, downwardAPI: {items: [{path: labels, fieldRef: {fieldPath: metadata.labels}}]}}
          containers:
            - {name: whole, image: cat, args: [/conf/mode], volumeMounts: [{name: conf, mountPath: /conf}]}
            - {name: part, image: cat, args: [/mode], volumeMounts: [{name: conf, mountPath: /mode, subPath: mode}]}
            - {name: labels, image: cat, args: [/facts/labels], volumeMounts: [{name: facts, mountPath: /facts}]}
  - expect: {container: {log: {$contains: slow}}}
    count: 2
  - patch: {kind: ConfigMap, metadata: {name: conf}, data: {mode: fast}}
  - expect: {container: {name: whole, log: {$contains: fast}}}
    within: 65s
  - patch: {kind: Pod, metadata: {name: web, labels: {tier: gold}}}
  - expect: {container: {name: labels, log: {$contains: tier="gold"}}}
    within: 3s
  - expect: {container: {name: part, log: {$matches: "^(slow\n)+$"}}}
    for: 5s
  - delete: pod/web
  - expect: {file: {path: {$contains: /var/lib/kubelet/pods/}}}
    count: 0
