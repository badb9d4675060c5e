apiVersion: lvm.topolvm.io/v1alpha1
kind: LVMCluster
metadata: {name: main, namespace: lvm-operator-system}
spec:
  deviceClasses: [{name: vg1, deviceSelector: {}}]
