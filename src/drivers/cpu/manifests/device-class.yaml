apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata: {name: dra.cpu}
spec:
  selectors:
    - cel: {expression: device.driver == "dra.cpu"}
