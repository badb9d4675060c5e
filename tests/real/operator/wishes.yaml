# What both clusters are asked for.
apiVersion: kmm.sigs.x-k8s.io/v1beta1
kind: Module
metadata: {name: loaded, namespace: default}
spec:
  selector: {acme: present}
  moduleLoader:
    container:
      modprobe: {moduleName: acme}
      kernelMappings: [{regexp: ".*", containerImage: "example.com/acme:${KERNEL_FULL_VERSION}"}]
  devicePlugin:
    container:
      image: example.com/acme-plugin:1
      volumeMounts: [{name: device, mountPath: /dev/acme}]
    volumes: [{name: device, hostPath: {path: /dev/acme}}]
---
apiVersion: kmm.sigs.x-k8s.io/v1beta1
kind: Module
metadata: {name: dynamic, namespace: default}
spec:
  selector: {acme: present}
  tolerations: [{key: acme, operator: Exists}]
  dra:
    driverName: acme.example.com
    deviceClasses: [{name: acme.example.com}]
    initContainer: {image: example.com/acme-setup:1}
    container:
      image: example.com/acme-dra:1
      env: [{name: CDI_ROOT, value: /etc/cdi}]
      resources: {limits: {cpu: "0.5", memory: 1024Mi}}
---
apiVersion: lvm.topolvm.io/v1alpha1
kind: LVMCluster
metadata: {name: main, namespace: lvm-operator-system}
spec:
  deviceClasses:
    - name: vg1
      deviceSelector: {}
      nodeSelector:
        nodeSelectorTerms: [{matchExpressions: [{key: acme, operator: In, values: [present]}]}]
