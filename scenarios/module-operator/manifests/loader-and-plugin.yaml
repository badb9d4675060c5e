# As loader.yaml, with a device plugin that holds the module's device: while it runs, no unload can succeed.
apiVersion: kmm.sigs.x-k8s.io/v1beta1
kind: Module
metadata: {name: acme}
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
