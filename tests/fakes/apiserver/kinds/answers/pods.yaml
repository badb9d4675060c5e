# Answers of Kubernetes 1.34.3; answers_test.cpp describes the format.
object: {apiVersion: v1, kind: Pod, metadata: {name: a, namespace: default}, spec: {automountServiceAccountToken: false,
    containers: [{name: c, image: 'tool:1'}]}}
gains: {metadata.generation: 1, spec.containers.0.imagePullPolicy: IfNotPresent, spec.containers.0.resources: {},
  spec.containers.0.terminationMessagePath: /dev/termination-log, spec.containers.0.terminationMessagePolicy: File,
  spec.dnsPolicy: ClusterFirst, spec.enableServiceLinks: true, spec.preemptionPolicy: PreemptLowerPriority,
  spec.priority: 0, spec.restartPolicy: Always, spec.schedulerName: default-scheduler, spec.securityContext: {},
  spec.serviceAccount: default, spec.serviceAccountName: default, spec.terminationGracePeriodSeconds: 30,
  spec.tolerations: [{key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 300},
    {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 300}],
  status: {phase: Pending, qosClass: BestEffort}}
cases:
  - case: name with capitals
    set: {metadata.name: Big}
    faults:
      - 'metadata.name: Invalid value: "Big": a lowercase RFC 1123 subdomain must consist of lower case
        alphanumeric*'
  - case: name with dots warns
    set: {metadata.name: a.b}
    gains: {}
    warnings:
      - 'metadata.name: this is used in the Pod''s hostname, which can result in surprising behavior; a
        DNS label is recommended: [must not contain dots]'
  - case: bad prefix
    set: {metadata.generateName: _x-}
    faults:
      - 'metadata.generateName: Invalid value: "_x-": a lowercase RFC 1123 subdomain must consist of lower
        case alphanumeric*'
  - case: bad labels
    set: {metadata.labels: {a b: c, ok: -x, /x: v, a/b/c: v, Big.io/x: v}}
    faults:
      - 'metadata.labels: Invalid value: "-x": a valid label must be an empty string or consist of alphanumeric
        characters,*'
      - 'metadata.labels: Invalid value: "/x": prefix part must be non-empty'
      - 'metadata.labels: Invalid value: "Big.io/x": prefix part a lowercase RFC 1123 subdomain must consist
        of lower case*'
      - 'metadata.labels: Invalid value: "a b": name part must consist of alphanumeric characters, ''-'',
        ''_'' or ''.'', and must*'
      - 'metadata.labels: Invalid value: "a/b/c": a qualified name must consist of alphanumeric characters,
        ''-'', ''_'' or ''.'',*'
  - case: annotation keys in either case
    set: {metadata.annotations: {Big.io/X: any thing}}
    gains: {}
  - case: bad annotation key
    set: {metadata.annotations: {a b: c}}
    faults:
      - 'metadata.annotations: Invalid value: "a b": name part must consist of alphanumeric characters,
        ''-'', ''_'' or ''.'', and must*'
  - case: finalizer without a domain
    set: {metadata.finalizers: [hold]}
    faults:
      - 'metadata.finalizers[0]: Invalid value: "hold": name is neither a standard finalizer name nor is
        it fully qualified'
  - case: both deletion finalizers
    set: {metadata.finalizers: [orphan, foregroundDeletion]}
    faults:
      - 'metadata.finalizers: Invalid value*: finalizer orphan and foregroundDeletion cannot be both set'
  - case: owner without a uid
    set: {metadata.ownerReferences: [{apiVersion: v1, kind: Node, name: n1}]}
    faults:
      - 'metadata.ownerReferences.uid: Invalid value: "": must not be empty'
  - case: two controllers
    set: {metadata.ownerReferences: [{apiVersion: v1, kind: Node, name: n1, uid: u, controller: true}, {apiVersion: v1,
          kind: Node, name: n2, uid: v, controller: true}]}
    faults:
      - 'metadata.ownerReferences: Invalid value*: Only one reference can have Controller set to true. Found
        "true" in references for*'
  - case: untagged image on a registry with a port
    set: {spec.containers.0.image: 'host:5000/tool'}
    gains: {spec.containers.0.imagePullPolicy: Always}
  - case: latest image
    set: {spec.containers.0.image: 'tool:latest'}
    gains: {spec.containers.0.imagePullPolicy: Always}
  - case: image by digest
    set: {spec.containers.0.image: 'tool@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef'}
    gains: {}
  - case: unparsable image
    set: {spec.containers.0.image: Tool}
    gains: {}
  - case: padded image
    set: {spec.containers.0.image: ' tool'}
    faults:
      - 'spec.containers[0].image: Invalid value: " tool": must not have leading or trailing whitespace'
  - case: unknown policies
    set: {spec.containers.0.imagePullPolicy: Seldom, spec.containers.0.terminationMessagePolicy: Mail, spec.dnsPolicy: Guess}
    faults:
      - 'spec.containers[0].imagePullPolicy: Unsupported value: "Seldom": supported values: "Always", "IfNotPresent",
        "Never"'
      - 'spec.containers[0].terminationMessagePolicy: Unsupported value: "Mail": supported values: "File",
        "FallbackToLogsOnError"'
      - 'spec.dnsPolicy: Unsupported value: "Guess": supported values: "ClusterFirstWithHostNet", "ClusterFirst",
        "Default",*'
  - case: no containers
    set: {spec.containers: []}
    faults:
      - 'spec.containers: Required value'
  - case: init container named as a container
    set: {spec.initContainers: [{name: c, image: x}]}
    faults:
      - 'spec.initContainers[0].name: Duplicate value: "c"'
  - case: init container with a probe
    set: {spec.initContainers: [{name: i, image: x, readinessProbe: {exec: {command: [x]}}}]}
    faults:
      - 'spec.initContainers[0].readinessProbe: Forbidden: may not be set for init containers without restartPolicy=Always'
  - case: sidecar with probes and hooks
    set: {spec.initContainers: [{name: i, image: 'x:1', restartPolicy: Always, startupProbe: {grpc: {port: 9}},
          lifecycle: {preStop: {httpGet: {port: web}}}}]}
    gains: {spec.initContainers.0.imagePullPolicy: IfNotPresent, spec.initContainers.0.lifecycle.preStop.httpGet.path: /,
      spec.initContainers.0.lifecycle.preStop.httpGet.scheme: HTTP, spec.initContainers.0.resources: {},
      spec.initContainers.0.startupProbe.failureThreshold: 3, spec.initContainers.0.startupProbe.grpc.service: '',
      spec.initContainers.0.startupProbe.periodSeconds: 10, spec.initContainers.0.startupProbe.successThreshold: 1,
      spec.initContainers.0.startupProbe.timeoutSeconds: 1, spec.initContainers.0.terminationMessagePath: /dev/termination-log,
      spec.initContainers.0.terminationMessagePolicy: File}
  - case: init container that never restarts
    set: {spec.initContainers: [{name: i, image: x, restartPolicy: Never}]}
    gains: {spec.initContainers.0.imagePullPolicy: Always, spec.initContainers.0.resources: {}, spec.initContainers.0.restartPolicy: null,
      spec.initContainers.0.terminationMessagePath: /dev/termination-log, spec.initContainers.0.terminationMessagePolicy: File}
  - case: container with a restart policy
    set: {spec.containers.0.restartPolicy: Always}
    gains: {spec.containers.0.restartPolicy: null}
  - case: ephemeral container
    set: {spec.ephemeralContainers: [{name: e, image: x}]}
    faults:
      - 'spec.ephemeralContainers: Forbidden: cannot be set on create'
  - case: bad ports
    set: {spec.containers.0.ports: [{containerPort: 0}, {containerPort: 70000, protocol: tcp}, {containerPort: 1,
          name: '12'}, {containerPort: 2, name: web}, {containerPort: 3, name: web}, {containerPort: 4,
          name: far-too-long-a-name}]}
    faults:
      - 'spec.containers[0].ports[0].containerPort: Required value'
      - 'spec.containers[0].ports[1].containerPort: Invalid value: 70000: must be between 1 and 65535, inclusive'
      - 'spec.containers[0].ports[1].protocol: Unsupported value: "tcp": supported values: "SCTP", "TCP",
        "UDP"'
      - 'spec.containers[0].ports[2].name: Invalid value: "12": must contain at least one letter (a-z)'
      - 'spec.containers[0].ports[4].name: Duplicate value: "web"'
      - 'spec.containers[0].ports[5].name: Invalid value: "far-too-long-a-name": must be no more than 15
        characters'
  - case: one host port on two protocols
    set: {spec.containers.0.ports: [{containerPort: 1, hostPort: 80}, {containerPort: 1, hostPort: 80, protocol: UDP}]}
    gains: {spec.containers.0.ports.0.protocol: TCP}
  - case: one host port in an init container too
    set: {spec.containers.0.ports: [{containerPort: 1, hostPort: 80}], spec.initContainers: [{name: i, image: 'x:1',
          ports: [{containerPort: 1, hostPort: 80}]}]}
    gains: {spec.containers.0.ports.0.protocol: TCP, spec.initContainers.0.imagePullPolicy: IfNotPresent, spec.initContainers.0.ports.0.protocol: TCP,
      spec.initContainers.0.resources: {}, spec.initContainers.0.terminationMessagePath: /dev/termination-log,
      spec.initContainers.0.terminationMessagePolicy: File}
    warnings:
      - 'spec.containers[0].ports[0]: duplicate port definition with spec.initContainers[0].ports[0]'
  - case: one host port twice
    set: {spec.containers.0.ports: [{containerPort: 1, hostPort: 80}, {containerPort: 2, hostPort: 80}]}
    faults:
      - 'spec.containers[0].ports[1].hostPort: Duplicate value: "TCP//80"'
  - case: host network opens ports
    set: {spec.hostNetwork: true, spec.containers.0.ports: [{containerPort: 81}]}
    gains: {spec.containers.0.ports.0.hostPort: 81, spec.containers.0.ports.0.protocol: TCP}
  - case: odd variable names
    set: {spec.containers.0.env: [{name: 1 odd.name}, {name: E, value: ''}]}
    gains: {spec.containers.0.env.1.value: null}
  - case: variable with an equals sign
    set: {spec.containers.0.env: [{name: a=b}, {name: ''}]}
    faults:
      - 'spec.containers[0].env[0].name: Invalid value: "a=b": a valid environment variable name must consist
        only of printable ASCII*'
      - 'spec.containers[0].env[1].name: Required value'
  - case: variable defined twice warns
    set: {spec.containers.0.env: [{name: A, value: x}, {name: A, value: z}]}
    gains: {}
    warnings:
      - 'spec.containers[0].env[1]: hides previous definition of "A", which may be dropped when using apply'
  - case: variables from fields
    set: {spec.containers.0.env: [{name: A, valueFrom: {fieldRef: {fieldPath: 'metadata.labels[''a.io/b'']'}}},
        {name: B, valueFrom: {fieldRef: {fieldPath: status.podIPs}}}, {name: C, valueFrom: {resourceFieldRef: {
              resource: limits.cpu}}}]}
    gains: {spec.containers.0.env.0.valueFrom.fieldRef.apiVersion: v1, spec.containers.0.env.1.valueFrom.fieldRef.apiVersion: v1,
      spec.containers.0.env.2.valueFrom.resourceFieldRef.divisor: '0'}
  - case: variables from wrong fields
    set: {spec.containers.0.env: [{name: A, valueFrom: {fieldRef: {fieldPath: metadata.labels}}}, {name: B,
          valueFrom: {fieldRef: {fieldPath: spec.colour}}}, {name: C, valueFrom: {resourceFieldRef: {
              resource: limits.gpu}}}, {name: D, valueFrom: {resourceFieldRef: {resource: limits.cpu,
              divisor: 1Mi}}}]}
    faults:
      - 'spec.containers[0].env[0].valueFrom.fieldRef.fieldPath: Unsupported value: "metadata.labels": supported
        values: "metadata.name", "metadata.namespace",*'
      - 'spec.containers[0].env[1].valueFrom.fieldRef.fieldPath: Invalid value: "spec.colour": error converting
        fieldPath: field label not supported: spec.colour'
      - 'spec.containers[0].env[2].valueFrom.resourceFieldRef.resource: Unsupported value: "limits.gpu":
        supported values: "limits.cpu", "limits.ephemeral-storage",*'
      - 'spec.containers[0].env[3].valueFrom.resourceFieldRef.divisor: Invalid value: "limits.cpu": only
        divisor''s values 1m and 1 are supported with the cpu resource'
  - case: variables with no source or two
    set: {spec.containers.0.env: [{name: A, valueFrom: {}}, {name: B, value: x, valueFrom: {secretKeyRef: {
              name: s, key: k}}}, {name: C, valueFrom: {configMapKeyRef: {key: a b}}}]}
    faults:
      - 'spec.containers[0].env[0].valueFrom: Invalid value: "": must specify one of: `fieldRef`, `resourceFieldRef`,
        `configMapKeyRef` or*'
      - 'spec.containers[0].env[1].valueFrom: Invalid value: "": may not be specified when `value` is not
        empty'
      - 'spec.containers[0].env[2].valueFrom.configMapKeyRef.key: Invalid value: "a b": a valid config key
        must consist of alphanumeric characters, ''-'', ''_'' or ''.''*'
      - 'spec.containers[0].env[2].valueFrom.configMapKeyRef.name: Invalid value: "": a lowercase RFC 1123
        subdomain must consist of lower case alphanumeric*'
  - case: bad bulk sources
    set: {spec.containers.0.envFrom: [{}, {configMapRef: {}}, {secretRef: {name: s}, prefix: '='}]}
    faults:
      - 'spec.containers[0].envFrom: Invalid value: "": must specify one of: `configMapRef` or `secretRef`'
      - 'spec.containers[0].envFrom[1].configMapRef.name: Required value'
      - 'spec.containers[0].envFrom[2].prefix: Invalid value: "=": a valid environment variable name must
        consist only of printable ASCII*'
  - case: probe without a handler
    set: {spec.containers.0.livenessProbe: {periodSeconds: -1}}
    faults:
      - 'spec.containers[0].livenessProbe.periodSeconds: Invalid value: -1: must be greater than or equal
        to 0'
      - 'spec.containers[0].livenessProbe: Required value: must specify a handler type'
  - case: probe with two handlers
    set: {spec.containers.0.livenessProbe: {exec: {command: [x]}, tcpSocket: {port: 1}, successThreshold: 2}}
    faults:
      - 'spec.containers[0].livenessProbe.successThreshold: Invalid value: 2: must be 1'
      - 'spec.containers[0].livenessProbe.tcpSocket: Forbidden: may not specify more than 1 handler type'
  - case: bad handlers
    set: {spec.containers.0.readinessProbe: {httpGet: {port: 0, scheme: FTP}, terminationGracePeriodSeconds: 5},
      spec.containers.0.startupProbe: {exec: {}}}
    faults:
      - 'spec.containers[0].readinessProbe.httpGet.port: Invalid value: 0: must be between 1 and 65535,
        inclusive'
      - 'spec.containers[0].readinessProbe.httpGet.scheme: Unsupported value: "FTP": supported values: "HTTP",
        "HTTPS"'
      - 'spec.containers[0].readinessProbe.terminationGracePeriodSeconds: Invalid value: 5: must not be
        set for readinessProbes'
      - 'spec.containers[0].startupProbe.exec.command: Required value'
  - case: sleep beyond the grace period
    set: {spec.containers.0.lifecycle: {preStop: {sleep: {seconds: 31}}}}
    faults:
      - 'spec.containers[0].lifecycle.preStop.sleep: Invalid value: 31: must be non-negative and less than
        terminationGracePeriodSeconds (30)'
  - case: sleep of no time
    set: {spec.containers.0.lifecycle: {preStop: {sleep: {seconds: 0}}}}
    gains: {}
  - case: negative grace period
    set: {spec.terminationGracePeriodSeconds: -5}
    gains: {spec.terminationGracePeriodSeconds: 1}
  - case: projected volume
    set: {spec.volumes: [{name: v, projected: {sources: [{serviceAccountToken: {path: t}}, {downwardAPI: {
                  items: [{path: "n", fieldRef: {fieldPath: metadata.labels}}]}}]}}]}
    gains: {spec.volumes.0.projected.defaultMode: 420, spec.volumes.0.projected.sources.0.serviceAccountToken.expirationSeconds: 3600,
      spec.volumes.0.projected.sources.1.downwardAPI.items.0.fieldRef.apiVersion: v1}
  - case: projected paths in conflict
    set: {spec.volumes: [{name: v, projected: {sources: [{secret: {name: s, items: [{key: k, path: p}]}}, {
                configMap: {name: m, items: [{key: k, path: p}]}}, {serviceAccountToken: {path: t, expirationSeconds: 5}}]}}]}
    faults:
      - 'spec.volumes[0].projected.sources[2].serviceAccountToken.expirationSeconds: Invalid value: 5: may
        not specify a duration less than 10 minutes'
      - 'spec.volumes[0].projected: Invalid value: "m": conflicting duplicate paths'
  - case: volume with two sources
    set: {spec.volumes: [{name: v, configMap: {name: m}, hostPath: {path: /x}}]}
    faults:
      - 'spec.volumes[0].configMap: Forbidden: may not specify more than 1 volume type'
  - case: mount of a faulty volume
    set: {spec.volumes: [{name: v, hostPath: {path: /a/../b, type: Folder}}], spec.containers.0.volumeMounts: [
        {name: v, mountPath: /v}]}
    faults:
      - 'spec.containers[0].volumeMounts[0].name: Not found: "v"'
      - 'spec.volumes[0].hostPath.path: Invalid value: "/a/../b": must not contain ''..'''
      - 'spec.volumes[0].hostPath.type: Unsupported value: "Folder": supported values: "", "BlockDevice",
        "CharDevice", "Directory",*'
  - case: bad files in volumes
    set: {spec.volumes: [{name: a, secret: {defaultMode: 1000}}, {name: b, configMap: {name: m, items: [{key: k,
                path: /abs}, {path: ..x}]}}, {name: c, downwardAPI: {items: [{path: p, fieldRef: {fieldPath: spec.nodeName}}]}}]}
    faults:
      - 'spec.volumes[0].secret.defaultMode: Invalid value: 1000: must be a number between 0 and 0777 (octal),
        both inclusive'
      - 'spec.volumes[0].secret.secretName: Required value'
      - 'spec.volumes[1].configMap.items[0].path: Invalid value: "/abs": must be a relative path'
      - 'spec.volumes[1].configMap.items[1].key: Required value'
      - 'spec.volumes[1].configMap.items[1].path: Invalid value: "..x": must not start with ''..'''
      - 'spec.volumes[2].downwardAPI.fieldRef.fieldPath: Unsupported value: "spec.nodeName": supported values:
        "metadata.annotations", "metadata.labels",*'
  - case: other volume sources
    set: {spec.volumes: [{name: a, csi: {driver: csi.example.com}}, {name: b, persistentVolumeClaim: {claimName: x}},
        {name: c, emptyDir: {medium: Memory, sizeLimit: 1Gi}}, {name: d, secret: {secretName: s}}]}
    gains: {spec.volumes.3.secret.defaultMode: 420}
  - case: image volume is gated
    set: {spec.volumes: [{name: v, image: {reference: x}}]}
    gains: {spec.volumes: null}
  - case: bad sub paths
    set: {spec.volumes: [{name: v}], spec.containers.0.volumeMounts: [{name: v, mountPath: /a, subPath: ../x},
        {name: v, mountPath: /b, subPath: x, subPathExpr: z}, {name: v, mountPath: /c, recursiveReadOnly: Enabled}]}
    faults:
      - 'spec.containers[0].volumeMounts.recursiveReadOnly: Forbidden: may only be specified when readOnly
        is true'
      - 'spec.containers[0].volumeMounts.subPath: Invalid value: "../x": must not contain ''..'''
      - 'spec.containers[0].volumeMounts[1].subPathExpr: Invalid value: "z": subPathExpr and subPath are
        mutually exclusive'
  - case: relative mount path
    set: {spec.volumes: [{name: v}], spec.containers.0.volumeMounts: [{name: v, mountPath: data, mountPropagation: HostToContainer}]}
    gains: {spec.volumes.0.emptyDir: {}}
