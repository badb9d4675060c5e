apiVersion: fauxlet/v1
kind: Scenario
name: webhook-refuses-what-cannot-work
description: Each patch breaks one rule for a loader or a DRA driver, and is refused with the place and the reason.
steps:
  - install: module-operator
  - apply: manifests/loader-and-plugin.yaml
  - patch: {kind: Module, metadata: {name: acme}, spec: {dra: {driverName: a, container: {image: "driver:1"}}}}
    refused: {message: {$contains: "mutually exclusive"}}
  - patch:
      kind: Module
      metadata: {name: acme}
      spec: {devicePlugin: null, dra: {container: {image: "driver:1"}, driverName: A_B}}
    refused: {message: {$contains: "spec.dra.driverName"}}
  - patch:
      kind: Module
      metadata: {name: acme}
      spec: {devicePlugin: null, dra: {container: {image: "driver:1"}, driverName: a, deviceClasses: [{name: B}]}}
    refused: {message: {$contains: "no DNS subdomain"}}
  - patch:
      kind: Module
      metadata: {name: acme}
      spec: {devicePlugin: null, dra: {container: {image: "driver:1"}, driverName: a, deviceClasses: [{name: b}, {name: b}]}}
    refused: {message: {$contains: "deviceClasses[1]: name"}}
  - patch: {kind: Module, metadata: {name: acme}, spec: {moduleLoader: {container: {version: v1}}}}
    refused: {message: {$contains: "cannot be set or cleared"}}
  - patch: {kind: Module, metadata: {name: acme}, spec: {moduleLoader: {container: {containerImage: acme}}}}
    refused: {message: {$contains: "a tag or a digest"}}
  - patch:
      kind: Module
      metadata: {name: acme}
      spec: {moduleLoader: {container: {kernelMappings: [{literal: a, regexp: b, containerImage: "a:1"}]}}}
    refused: {message: {$contains: "exactly one of"}}
  - patch:
      kind: Module
      metadata: {name: acme}
      spec: {moduleLoader: {container: {kernelMappings: [{regexp: "(", containerImage: "a:1"}]}}}
    refused: {message: {$contains: "invalid regexp"}}
  - patch: {kind: Module, metadata: {name: acme}, spec: {moduleLoader: {container: {kernelMappings: [{literal: a}]}}}}
    refused: {code: 422, message: {$contains: "containerImage: Required value"}}
  - patch:
      kind: Module
      metadata: {name: acme}
      spec: {moduleLoader: {container: {kernelMappings: [{literal: a, containerImage: ""}]}}}
    refused: {message: {$contains: "here or on the container"}}
  - patch: {kind: Module, metadata: {name: acme}, spec: {moduleLoader: {container: {build: {}}}}}
    refused: {code: 422, message: {$contains: "dockerfileConfigMap: Required value"}}
  - patch: {kind: Module, metadata: {name: acme}, spec: {moduleLoader: {container: {modprobe: {args: {load: []}}}}}}
    refused: {code: 422, message: {$contains: "at least 1 items"}}
  - patch:
      kind: Module
      metadata: {name: acme}
      spec: {moduleLoader: {container: {inTreeModuleToRemove: a, inTreeModulesToRemove: [b]}}}
    refused: {message: {$contains: "cannot be mixed"}}
  - patch:
      kind: Module
      metadata: {name: acme}
      spec: {moduleLoader: {container: {modprobe: {rawArgs: {load: [a]}}}}}
    refused: {message: {$contains: "beside moduleName"}}
  - patch:
      kind: Module
      metadata: {name: acme}
      spec: {moduleLoader: {container: {modprobe: {moduleName: null, rawArgs: {load: [a]}}}}}
    refused: {message: {$contains: "both rawArgs.load and"}}
  - patch:
      kind: Module
      metadata: {name: acme}
      spec: {moduleLoader: {container: {modprobe: {modulesLoadingOrder: [acme]}}}}
    refused: {message: {$contains: "at least two"}}
  - patch:
      kind: Module
      metadata: {name: acme}
      spec: {moduleLoader: {container: {modprobe: {modulesLoadingOrder: [b, acme]}}}}
    refused: {message: {$contains: "must start with"}}
  - patch:
      kind: Module
      metadata: {name: acme}
      spec: {moduleLoader: {container: {modprobe: {modulesLoadingOrder: [acme, b, b]}}}}
    refused: {message: {$contains: "repeats a module"}}
  - patch: {kind: Module, metadata: {name: acme}, spec: {moduleLoader: {container: {sign: {}}}}}
    refused: {code: 422, message: {$contains: "keySecret: Required value"}}
  - patch:
      kind: Module
      metadata: {name: acme}
      spec: {moduleLoader: {container: {sign: &secrets {keySecret: {name: key}, certSecret: {name: cert}}}}}
    refused: {message: {$contains: "must not be empty"}}
  - patch:
      kind: Module
      metadata: {name: acme}
      spec: {moduleLoader: {container: {sign: {<<: *secrets, filesToSign: [/optional/a.ko]}}}}
    refused: {message: {$contains: "not beneath dirName"}}
  - patch:
      kind: Module
      metadata: {name: acme}
      spec: {moduleLoader: {container: {sign: {<<: *secrets, filesToSign: [/opt/a.ko]}}}}
