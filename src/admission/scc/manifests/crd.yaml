apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: securitycontextconstraints.security.openshift.io}
spec:
  group: security.openshift.io
  scope: Cluster
  names:
    kind: SecurityContextConstraints
    plural: securitycontextconstraints
    singular: securitycontextconstraints
    shortNames: [scc]
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          required: [runAsUser, seLinuxContext]
          properties:
            priority: {type: integer, format: int32, minimum: 0, nullable: true}
            users: &names {type: array, nullable: true, items: {type: string}}
            groups: *names
            allowPrivilegedContainer: {type: boolean}
            allowPrivilegeEscalation: {type: boolean, nullable: true}
            defaultAllowPrivilegeEscalation: {type: boolean, nullable: true}
            allowHostDirVolumePlugin: {type: boolean}
            allowHostIPC: {type: boolean}
            allowHostNetwork: {type: boolean}
            allowHostPID: {type: boolean}
            allowHostPorts: {type: boolean}
            readOnlyRootFilesystem: {type: boolean}
            allowedCapabilities: *names
            defaultAddCapabilities: *names
            requiredDropCapabilities: *names
            allowedUnsafeSysctls: *names
            forbiddenSysctls: *names
            seccompProfiles: *names
            volumes: *names
            allowedFlexVolumes:
              type: array
              nullable: true
              items: {type: object, required: [driver], properties: {driver: {type: string}}}
            runAsUser:
              type: object
              required: [type]
              properties:
                type: {type: string, enum: [MustRunAs, MustRunAsRange, MustRunAsNonRoot, RunAsAny]}
                uid: &id {type: integer, format: int64, minimum: 0}
                uidRangeMin: *id
                uidRangeMax: *id
            seLinuxContext:
              type: object
              required: [type]
              properties:
                type: &strategy {type: string, enum: [MustRunAs, RunAsAny]}
                seLinuxOptions:
                  type: object
                  properties: {level: {type: string}, role: {type: string}, type: {type: string}, user: {type: string}}
            fsGroup: &groups
              type: object
              properties:
                type: *strategy
                ranges: {type: array, items: {type: object, properties: {min: *id, max: *id}}}
            supplementalGroups: *groups
