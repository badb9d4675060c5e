# Gives each pod that names it a claim for two CPUs of one grouped device.
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: two-cpus}
spec:
  spec:
    devices:
      requests:
        - {name: cpus, exactly: {deviceClassName: dra.cpu, capacity: {requests: {dra.cpu/cpu: "2"}}}}
