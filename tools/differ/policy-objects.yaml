apiVersion: v1
kind: Endpoints
metadata: {name: db}
subsets:
  - addresses: [{ip: 10.1.0.1, hostname: one, nodeName: n1}]
    notReadyAddresses: [{ip: 10.1.0.2}]
    ports: [{name: sql, port: 5432, protocol: TCP, appProtocol: example.com/sql}, {name: web, port: 80}]
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: db}
addressType: IPv4
ports: [{name: sql, port: 5432, protocol: UDP}, {port: 80}]
endpoints: [{addresses: [10.1.0.1], hostname: one, nodeName: n1, zone: a, conditions: {ready: true}, hints: {forZones: [{name: a}], forNodes: [{name: n1}]}}]
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: web}
spec:
  ingressClassName: nginx
  defaultBackend: {resource: {apiGroup: example.com, kind: Bucket, name: icons}}
  tls: [{hosts: ["*.example.com"], secretName: tls}]
  rules:
    - host: www.example.com
      http:
        paths:
          - {path: /a, pathType: Prefix, backend: {service: {name: web, port: {number: 80}}}}
          - {path: /b, pathType: ImplementationSpecific, backend: {service: {name: web, port: {name: http}}}}
status: {loadBalancer: {ingress: [{ip: 10.0.0.1, hostname: lb.example.com}]}}
---
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata: {name: nginx}
spec: {controller: example.com/nginx, parameters: {apiGroup: example.com, kind: Settings, name: main, scope: Namespace, namespace: default}}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: db}
spec:
  podSelector: {matchLabels: {app: db}}
  policyTypes: [Ingress, Egress]
  ingress: [{ports: [{port: 5432, endPort: 5440}], from: [{podSelector: {matchLabels: {app: web}}, namespaceSelector: {}}]}]
  egress: [{ports: [{port: dns, protocol: UDP}], to: [{ipBlock: {cidr: 10.0.0.0/8, except: [10.1.0.0/16]}}]}]
---
apiVersion: networking.k8s.io/v1
kind: ServiceCIDR
metadata: {name: extra}
spec: {cidrs: [10.200.0.0/24]}
---
apiVersion: v1
kind: LimitRange
metadata: {name: bounds}
spec:
  limits:
    - {type: Container, min: {cpu: 10m}, max: {cpu: "2", memory: 1Gi}, default: {cpu: 200m, example.com/gpu: "1"}, defaultRequest: {cpu: 100m}, maxLimitRequestRatio: {cpu: "4"}}
    - {type: Pod, max: {memory: 2Gi}}
    - {type: PersistentVolumeClaim, min: {storage: 1Gi}}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: team}
spec:
  hard: {pods: "100", requests.cpu: "100", requests.example.com/gpu: "2", count/deployments.apps: "50"}
  scopes: [NotTerminating]
  scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: In, values: [high]}, {scopeName: NotBestEffort, operator: Exists}]}
status: {hard: {pods: "100"}, used: {pods: "0"}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: web}
spec: {minAvailable: 50%, unhealthyPodEvictionPolicy: AlwaysAllow, selector: {matchLabels: {app: web}}}
status: {observedGeneration: 1, disruptionsAllowed: 1, currentHealthy: 2, desiredHealthy: 1, expectedPods: 2}
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata: {name: gpu}
handler: nvidia
overhead: {podFixed: {cpu: 100m}}
scheduling: {nodeSelector: {gpu: "true"}, tolerations: [{key: gpu, operator: Exists, effect: NoSchedule}]}
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: {name: v1beta1.metrics.example.com}
spec: {group: metrics.example.com, version: v1beta1, groupPriorityMinimum: 100, versionPriority: 100, insecureSkipTLSVerify: true, service: {namespace: default, name: metrics}}
---
apiVersion: certificates.k8s.io/v1
kind: CertificateSigningRequest
metadata: {name: jane}
spec: {request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlIWE1IOENBUUF3SFRFTk1Bc0dBMVVFQXd3RWFtRnVaVEVNTUFvR0ExVUVDZ3dEWkdWMk1Ga3dFd1lIS29aSQp6ajBDQVFZSUtvWkl6ajBEQVFjRFFnQUVRazZCYmZxSGRLSWxLSVQvTStMVkZibVB1VkxObjg4UU1IVEZybWFtCmMyWmEzYlVIRjAzaWJ1Uy9ZbmhXU242VytFbGwwcEh5OXJNS2pWYk01R2FFdktBQU1Bb0dDQ3FHU000OUJBTUMKQTBnQU1FVUNJQStpR21wbWw2bHlHS2VHQmMyVG5aQ3hZRFQ4NjF1WXB2cE5qZlRYaFdHdEFpRUFvNzFnVmc2WgpGdVBZWTBJcDZZZEhNanc4SjUzTFFQckl3M1ZDMGs5NllQND0KLS0tLS1FTkQgQ0VSVElGSUNBVEUgUkVRVUVTVC0tLS0tCg==, signerName: example.com/signer, expirationSeconds: 3600, usages: [client auth, digital signature]}
status: {conditions: [{type: Failed, status: "True", reason: Broken, lastUpdateTime: "2020-01-01T00:00:00Z"}]}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: web}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  minReplicas: 2
  maxReplicas: 5
  behavior: {scaleDown: {stabilizationWindowSeconds: 60, selectPolicy: Min, policies: [{type: Pods, value: 1, periodSeconds: 60}]}}
  metrics:
    - {type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 50}}}
    - {type: ContainerResource, containerResource: {name: memory, container: main, target: {type: AverageValue, averageValue: 1Gi}}}
    - {type: Pods, pods: {metric: {name: requests}, target: {type: AverageValue, averageValue: "10"}}}
    - {type: Object, object: {describedObject: {apiVersion: v1, kind: Service, name: web}, metric: {name: hits}, target: {type: Value, value: "5"}}}
    - {type: External, external: {metric: {name: queue}, target: {type: Value, value: "30"}}}
status: {currentReplicas: 2, desiredReplicas: 2}
---
apiVersion: autoscaling/v1
kind: HorizontalPodAutoscaler
metadata: {name: old}
spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, maxReplicas: 3, targetCPUUtilizationPercentage: 60}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: scan}
spec:
  schedule: "*/5 1-3 * jan mon"
  timeZone: Europe/Oslo
  concurrencyPolicy: Forbid
  startingDeadlineSeconds: 60
  failedJobsHistoryLimit: 2
  jobTemplate:
    metadata: {labels: {app: scan}}
    spec: {backoffLimit: 2, template: {spec: {restartPolicy: Never, containers: [{name: main, image: app}]}}}
---
apiVersion: v1
kind: ReplicationController
metadata: {name: web}
spec:
  replicas: 0
  minReadySeconds: 5
  selector: {app: web}
  template: {metadata: {labels: {app: web}}, spec: {containers: [{name: main, image: app}]}}
status: {replicas: 2, readyReplicas: 1, availableReplicas: 1}
---
apiVersion: v1
kind: PodTemplate
metadata: {name: web}
template: {metadata: {labels: {app: web}}, spec: {containers: [{name: main, image: app}]}}
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: FlowSchema
metadata: {name: operator}
spec:
  matchingPrecedence: 500
  distinguisherMethod: {type: ByUser}
  priorityLevelConfiguration: {name: operator}
  rules:
    - subjects: [{kind: ServiceAccount, serviceAccount: {namespace: default, name: operator}}, {kind: User, user: {name: jane}}]
      resourceRules: [{verbs: [get], apiGroups: [apps], resources: ["*"], namespaces: [default]}]
      nonResourceRules: [{verbs: ["*"], nonResourceURLs: [/metrics/*]}]
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: PriorityLevelConfiguration
metadata: {name: operator}
spec: {type: Limited, limited: {nominalConcurrencyShares: 10, lendablePercent: 50, limitResponse: {type: Queue, queuing: {queues: 16, handSize: 4}}}}
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: PriorityLevelConfiguration
metadata: {name: rejecting}
spec: {type: Limited, limited: {borrowingLimitPercent: 50, limitResponse: {type: Reject}}}
status: {conditions: [{type: Ready, status: "True"}]}
---
apiVersion: networking.k8s.io/v1
kind: IPAddress
metadata: {name: 192.0.2.8}
spec: {parentRef: {group: example.com, resource: gateways, namespace: default, name: web}}
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: named}
addressType: FQDN
ports: [{name: web, port: 80, appProtocol: http}]
endpoints: [{addresses: [db.example.com], deprecatedTopology: {zone: a}, targetRef: {kind: Pod, name: db}}]
---
apiVersion: v1
kind: Service
metadata: {name: balanced}
spec:
  type: LoadBalancer
  selector: {app: web}
  externalTrafficPolicy: Local
  allocateLoadBalancerNodePorts: false
  loadBalancerClass: example.com/balancer
  loadBalancerIP: 192.0.2.7
  loadBalancerSourceRanges: [192.0.2.0/24]
  publishNotReadyAddresses: true
  ports: [{name: a, port: 53, protocol: UDP}, {name: b, port: 53, protocol: TCP, appProtocol: example.com/dns}]
status:
  loadBalancer: {ingress: [{ip: 192.0.2.7, ipMode: Proxy, ports: [{port: 53, protocol: UDP}]}, {hostname: lb.example.com}]}
  conditions: [{type: Ready, status: "True", reason: Placed, message: text, lastTransitionTime: "2020-01-01T00:00:00Z"}]
---
apiVersion: v1
kind: Service
metadata: {name: headless, annotations: {service.kubernetes.io/topology-mode: Auto, service.kubernetes.io/topology-aware-hints: Auto}}
spec: {type: ClusterIP, clusterIP: None, clusterIPs: [None], selector: {app: db}, ipFamilyPolicy: PreferDualStack, ports: [{port: 5432}]}
---
{apiVersion: v1, kind: Service, metadata: {name: outside}, spec: {type: ExternalName, externalName: db.example.com., ports: [{port: 5432}]}}
---
apiVersion: events.k8s.io/v1
kind: Event
metadata: {name: repeated}
regarding: {apiVersion: v1, kind: Pod, namespace: default, name: plugin}
related: {kind: Node, name: n1}
type: Warning
reason: Failed
action: Load
note: text
eventTime: "2020-01-01T00:00:00.000000Z"
series: {count: 2, lastObservedTime: "2020-01-02T00:00:00.000000Z"}
reportingController: example.com/operator
reportingInstance: me
deprecatedCount: 0
deprecatedSource: {component: ""}
---
{apiVersion: v1, kind: Event, metadata: {name: counted}, involvedObject: {kind: Node, name: n1}, count: 2, source: {component: kubelet}, firstTimestamp: "2020-01-01T00:00:00Z", message: text}
---
{apiVersion: v1, kind: Secret, metadata: {name: pull}, immutable: true, type: kubernetes.io/dockerconfigjson, stringData: {.dockerconfigjson: "{}"}}
---
{apiVersion: v1, kind: Secret, metadata: {name: token, annotations: {kubernetes.io/service-account.name: agent}}, type: kubernetes.io/service-account-token}
---
{apiVersion: v1, kind: Namespace, metadata: {name: team}, status: {phase: Active, conditions: [{type: Ready, status: "True"}]}}
