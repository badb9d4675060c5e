apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: nodemodulesconfigs.kmm.sigs.x-k8s.io}
spec:
  group: kmm.sigs.x-k8s.io
  scope: Cluster
  names: {kind: NodeModulesConfig, plural: nodemodulesconfigs, singular: nodemodulesconfig, shortNames: [nmc]}
  versions:
    - name: v1beta1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          description: The modules that the node of this name should have, and has. Written by the operator alone.
          type: object
          properties:
            spec:
              type: object
              properties:
                modules:
                  type: array
                  items:
                    type: object
                    required: [name, namespace, config]
                    properties: &entry
                      name: &text {type: string}
                      namespace: *text
                      serviceAccountName: *text
                      version: *text
                      imageRepoSecret: {type: object, properties: {name: *text}}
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
                      config:
                        type: object
                        required: [kernelVersion, containerImage, modprobe]
                        properties:
                          kernelVersion: *text
                          containerImage: *text
                          imagePullPolicy: *text
                          insecurePull: {type: boolean}
                          inTreeModulesToRemove: &texts {type: array, items: *text}
                          modprobe:
                            type: object
                            properties:
                              moduleName: *text
                              parameters: *texts
                              dirName: *text
                              args: &arguments {type: object, properties: {load: *texts, unload: *texts}}
                              rawArgs: *arguments
                              firmwarePath: *text
                              modulesLoadingOrder: *texts
            status:
              type: object
              properties:
                modules:
                  type: array
                  items:
                    type: object
                    required: [name, namespace, config]
                    properties:
                      <<: *entry
                      bootId: *text
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: moduleimagesconfigs.kmm.sigs.x-k8s.io}
spec:
  group: kmm.sigs.x-k8s.io
  scope: Namespaced
  names: {kind: ModuleImagesConfig, plural: moduleimagesconfigs, singular: moduleimagesconfig, shortNames: [mic]}
  versions:
    - name: v1beta1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          description: The images that the Module of this name needs, and which exist. Written by the operator alone.
          type: object
          properties:
            spec:
              type: object
              properties:
                images:
                  type: array
                  items: {type: object, required: [image], properties: {image: {type: string}}}
            status:
              type: object
              properties:
                imagesStates:
                  type: array
                  items:
                    type: object
                    required: [image, status]
                    properties: {image: {type: string}, status: {type: string, enum: [Exists]}}
