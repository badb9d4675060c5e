# A pod without a claim, which runs on the shared pool.
apiVersion: v1
kind: Pod
metadata: {name: bystander}
spec:
  containers: [{name: main, image: app}]
