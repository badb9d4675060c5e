apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: lvmclusters.lvm.topolvm.io}
spec:
  group: lvm.topolvm.io
  scope: Namespaced
  names: {kind: LVMCluster, plural: lvmclusters, singular: lvmcluster}
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          properties:
            # The name becomes a label's value.
            metadata: {type: object, properties: {name: {type: string, maxLength: 63}}}
            spec:
              type: object
              required: [deviceClasses]
              properties:
                deviceClasses:
                  type: array
                  minItems: 1
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [name]
                  items:
                    type: object
                    required: [name]
                    properties:
                      name: {type: string, minLength: 1, maxLength: 245, pattern: "^[a-z0-9]([-a-z0-9]*[a-z0-9])?$"}
                      nodeSelector:
                        type: object
                        required: [nodeSelectorTerms]
                        properties:
                          nodeSelectorTerms:
                            type: array
                            minItems: 1
                            items:
                              type: object
                              properties:
                                matchExpressions: &requirements
                                  type: array
                                  items:
                                    type: object
                                    required: [key, operator]
                                    properties:
                                      key: {type: string}
                                      operator: {type: string, enum: [In, NotIn, Exists, DoesNotExist, Gt, Lt]}
                                      values: {type: array, items: {type: string}}
                                matchFields: *requirements
                      deviceSelector: {type: object}
                tolerations:
                  type: array
                  items:
                    type: object
                    properties:
                      key: {type: string}
                      operator: {type: string}
                      value: {type: string}
                      effect: {type: string}
                      tolerationSeconds: {type: integer, format: int64}
            status:
              type: object
              properties:
                ready: {type: boolean}
                conditions:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [type]
                  items:
                    type: object
                    required: [type, status]
                    properties:
                      type: {type: string}
                      status: {type: string, enum: ["True", "False", Unknown]}
                      reason: {type: string}
                      message: {type: string}
                      observedGeneration: {type: integer, format: int64}
                      lastTransitionTime: {type: string, format: date-time}
                deviceClassStatuses:
                  type: array
                  items:
                    type: object
                    properties:
                      name: {type: string}
                      nodeStatus:
                        type: array
                        items:
                          type: object
                          properties:
                            node: {type: string}
                            status: {type: string}
                            devices: {type: array, items: {type: string}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: lvmvolumegroups.lvm.topolvm.io}
spec:
  group: lvm.topolvm.io
  scope: Namespaced
  names: {kind: LVMVolumeGroup, plural: lvmvolumegroups, singular: lvmvolumegroup}
  versions:
    - name: v1alpha1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                nodeSelector:
                  type: object
                  required: [nodeSelectorTerms]
                  properties:
                    nodeSelectorTerms:
                      type: array
                      minItems: 1
                      items:
                        type: object
                        properties:
                          matchExpressions: &requirements
                            type: array
                            items:
                              type: object
                              required: [key, operator]
                              properties:
                                key: {type: string}
                                operator: {type: string, enum: [In, NotIn, Exists, DoesNotExist, Gt, Lt]}
                                values: {type: array, items: {type: string}}
                          matchFields: *requirements
                deviceSelector: {type: object}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: lvmvolumegroupnodestatuses.lvm.topolvm.io}
spec:
  group: lvm.topolvm.io
  scope: Namespaced
  names: {kind: LVMVolumeGroupNodeStatus, plural: lvmvolumegroupnodestatuses, singular: lvmvolumegroupnodestatus}
  versions:
    - name: v1alpha1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                nodeStatus:
                  type: array
                  items:
                    type: object
                    required: [name, status]
                    properties:
                      name: {type: string}
                      status: {type: string, enum: [Ready, Failed, Degraded]}
                      reason: {type: string}
                      message: {type: string}
                      devices: {type: array, items: {type: string}}
