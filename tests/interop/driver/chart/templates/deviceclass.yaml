apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata:
  name: widget.example.com
spec:
  selectors:
    - cel: {expression: device.driver == "widget.example.com"}
