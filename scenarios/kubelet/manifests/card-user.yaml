apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata: {name: card}
spec: {devices: {requests: [{name: one, exactly: {deviceClassName: card.example.com}}]}}
---
apiVersion: v1
kind: Pod
metadata: {name: user}
spec:
  resourceClaims: [{name: card, resourceClaimName: card}]
  containers: [{name: main, image: app, resources: {claims: [{name: card}]}}]
