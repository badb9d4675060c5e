apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: modules.kmm.sigs.x-k8s.io}
spec:
  group: kmm.sigs.x-k8s.io
  scope: Namespaced
  names: {kind: Module, plural: modules, singular: module}
  versions:
    - name: v1beta1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          description: A kernel module to load on some nodes, and the device plugin or DRA driver to run there.
          type: object
          required: [spec]
          properties:
            spec:
              type: object
              required: [selector]
              x-kubernetes-validations:
                - rule: "!(has(self.dra) && has(self.devicePlugin))"
                  message: spec.dra and spec.devicePlugin are mutually exclusive
              properties:
                selector: {type: object, additionalProperties: &text {type: string}}
                imageRepoSecret: &secret {type: object, required: [name], properties: {name: *text}}
                tolerations:
                  type: array
                  items:
                    type: object
                    properties:
                      key: *text
                      operator: *text
                      value: *text
                      effect: *text
                      tolerationSeconds: {type: integer, format: int64}
                moduleLoader:
                  type: object
                  required: [container]
                  properties:
                    serviceAccountName: *text
                    container:
                      type: object
                      required: [kernelMappings, modprobe]
                      properties:
                        version: {type: string, description: Set for upgrades that go one node at a time.}
                        containerImage: *text
                        imagePullPolicy: &pullPolicy {type: string, enum: [Always, IfNotPresent, Never]}
                        inTreeModulesToRemove: &texts {type: array, items: *text}
                        inTreeModuleToRemove: &deprecated {type: string, description: Use inTreeModulesToRemove.}
                        registryTLS: &tls
                          type: object
                          properties: {insecure: &flag {type: boolean}, insecureSkipTLSVerify: *flag}
                        build: &build
                          description: Not carried out; the image must be built elsewhere.
                          type: object
                          required: [dockerfileConfigMap]
                          properties:
                            dockerfileConfigMap: *secret
                            baseImageRegistryTLS: *tls
                            buildArgs:
                              type: array
                              items: {type: object, required: [name, value], properties: {name: *text, value: *text}}
                            kanikoParams: {type: object, properties: {tag: *text}}
                            secrets: {type: array, items: *secret}
                            selector: {type: object, additionalProperties: *text}
                        sign: &sign
                          description: Not carried out; the image must be signed elsewhere.
                          type: object
                          required: [certSecret, keySecret]
                          properties:
                            filesToSign: *texts
                            keySecret: *secret
                            certSecret: *secret
                            unsignedImage: *text
                            unsignedImageRegistryTLS: *tls
                        kernelMappings:
                          description: The first that fits a node's kernel counts.
                          type: array
                          minItems: 1
                          items:
                            type: object
                            required: [containerImage]
                            properties:
                              literal: *text
                              regexp: *text
                              containerImage: *text
                              inTreeModulesToRemove: *texts
                              inTreeModuleToRemove: *deprecated
                              registryTLS: *tls
                              build: *build
                              sign: *sign
                        modprobe:
                          type: object
                          properties:
                            moduleName: *text
                            parameters: *texts
                            dirName: {type: string, default: /opt}
                            args: &arguments
                              type: object
                              properties: {load: &words {type: array, minItems: 1, items: *text}, unload: *words}
                            rawArgs: *arguments
                            firmwarePath: *text
                            modulesLoadingOrder: *texts
                devicePlugin:
                  type: object
                  required: [container]
                  properties: &plugin
                    serviceAccountName: *text
                    automountServiceAccountToken: *flag
                    container: &container
                      type: object
                      required: [image]
                      properties:
                        image: *text
                        imagePullPolicy: *pullPolicy
                        command: *texts
                        args: *texts
                        env:
                          type: array
                          items:
                            type: object
                            required: [name]
                            properties:
                              name: *text
                              value: *text
                              valueFrom: &open {type: object, x-kubernetes-preserve-unknown-fields: true}
                        resources:
                          type: object
                          properties:
                            requests: &amounts
                              type: object
                              additionalProperties:
                                x-kubernetes-int-or-string: true
                                pattern: '^[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]+)?$'
                            limits: *amounts
                        volumeMounts:
                          type: array
                          items:
                            type: object
                            required: [name, mountPath]
                            properties:
                              name: *text
                              mountPath: *text
                              mountPropagation: *text
                              readOnly: *flag
                              recursiveReadOnly: *text
                              subPath: *text
                              subPathExpr: *text
                    initContainer: *container
                    volumes:
                      type: array
                      items:
                        description: As in a pod. Other sources than hostPath are checked with the DaemonSet.
                        type: object
                        required: [name]
                        x-kubernetes-preserve-unknown-fields: true
                        properties:
                          name: *text
                          hostPath: {type: object, required: [path], properties: {path: *text, type: *text}}
                dra:
                  type: object
                  required: [container, driverName]
                  properties:
                    <<: *plugin
                    driverName: *text
                    deviceClasses:
                      type: array
                      items:
                        type: object
                        required: [name]
                        properties:
                          name: *text
                          selectors:
                            type: array
                            maxItems: 32
                            items:
                              type: object
                              properties:
                                cel: {type: object, required: [expression], properties: {expression: *text}}
                          config:
                            type: array
                            maxItems: 32
                            items:
                              type: object
                              properties:
                                opaque:
                                  type: object
                                  required: [driver, parameters]
                                  properties: {driver: *text, parameters: *open}
            status:
              type: object
              properties:
                moduleLoader: &counted
                  type: object
                  properties: &counts
                    nodesMatchingSelectorNumber: &number {type: integer, format: int32}
                    desiredNumber: *number
                    availableNumber: *number
                devicePlugin: *counted
                dra:
                  type: object
                  properties:
                    <<: *counts
                    healthPort: *number
                conditions:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [type]
                  items:
                    type: object
                    required: [type, status]
                    properties:
                      type: *text
                      status: *text
                      reason: *text
                      message: *text
                      lastTransitionTime: {type: string, format: date-time}
