# Loads the kernel module acme on the nodes labelled acme=present.
apiVersion: kmm.sigs.x-k8s.io/v1beta1
kind: Module
metadata: {name: acme}
spec:
  selector: {acme: present}
  moduleLoader:
    container:
      modprobe: {moduleName: acme}
      kernelMappings: [{regexp: ".*", containerImage: "example.com/acme:${KERNEL_FULL_VERSION}"}]
