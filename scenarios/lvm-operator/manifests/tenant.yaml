# A namespace with known IDs, and a DaemonSet in it whose pods ask for nothing.
apiVersion: v1
kind: Namespace
metadata:
  name: tenant
  annotations: {openshift.io/sa.scc.uid-range: 5000/1000, openshift.io/sa.scc.mcs: "s0:c25,c20"}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: app, namespace: tenant}
spec:
  selector: {matchLabels: {app: app}}
  template:
    metadata: {labels: {app: app}}
    spec:
      containers: [{name: main, image: app}]
