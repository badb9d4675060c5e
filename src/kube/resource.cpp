#include "fauxlet/kube/resource.hpp"

namespace fauxlet::kube {

// Made before other files' constants, which may copy them.
#define FAUXLET_EARLY [[gnu::init_priority(101)]]

FAUXLET_EARLY const Resource kConfigMaps{"", "v1", "configmaps", "ConfigMap"};
FAUXLET_EARLY const Resource kEvents{"", "v1", "events", "Event"};
FAUXLET_EARLY const Resource kNamespaces{"", "v1", "namespaces", "Namespace", false};
FAUXLET_EARLY const Resource kNodes{"", "v1", "nodes", "Node", false};
FAUXLET_EARLY const Resource kRuntimeClasses{"node.k8s.io", "v1", "runtimeclasses", "RuntimeClass", false};
FAUXLET_EARLY const Resource kPersistentVolumeClaims{"", "v1", "persistentvolumeclaims", "PersistentVolumeClaim"};
FAUXLET_EARLY const Resource kPersistentVolumes{"", "v1", "persistentvolumes", "PersistentVolume", false};
FAUXLET_EARLY const Resource kPods{"", "v1", "pods", "Pod"};
FAUXLET_EARLY const Resource kSecrets{"", "v1", "secrets", "Secret"};
FAUXLET_EARLY const Resource kServiceAccounts{"", "v1", "serviceaccounts", "ServiceAccount"};
FAUXLET_EARLY const Resource kServices{"", "v1", "services", "Service"};

FAUXLET_EARLY const Resource kControllerRevisions{"apps", "v1", "controllerrevisions", "ControllerRevision"};
FAUXLET_EARLY const Resource kDaemonSets{"apps", "v1", "daemonsets", "DaemonSet"};
FAUXLET_EARLY const Resource kDeployments{"apps", "v1", "deployments", "Deployment"};
FAUXLET_EARLY const Resource kReplicaSets{"apps", "v1", "replicasets", "ReplicaSet"};
FAUXLET_EARLY const Resource kStatefulSets{"apps", "v1", "statefulsets", "StatefulSet"};
FAUXLET_EARLY const Resource kJobs{"batch", "v1", "jobs", "Job"};

FAUXLET_EARLY const Resource kDeviceClasses{"resource.k8s.io", "v1", "deviceclasses", "DeviceClass", false};
FAUXLET_EARLY const Resource kDeviceTaintRules{"resource.k8s.io", "v1alpha3", "devicetaintrules", "DeviceTaintRule",
                                               false};
FAUXLET_EARLY const Resource kResourceClaims{"resource.k8s.io", "v1", "resourceclaims", "ResourceClaim"};
FAUXLET_EARLY const Resource kResourceClaimTemplates{"resource.k8s.io", "v1", "resourceclaimtemplates",
                                                     "ResourceClaimTemplate"};
FAUXLET_EARLY const Resource kResourceSlices{"resource.k8s.io", "v1", "resourceslices", "ResourceSlice", false};

FAUXLET_EARLY const Resource kCsiDrivers{"storage.k8s.io", "v1", "csidrivers", "CSIDriver", false};
FAUXLET_EARLY const Resource kCsiNodes{"storage.k8s.io", "v1", "csinodes", "CSINode", false};
FAUXLET_EARLY const Resource kCsiStorageCapacities{"storage.k8s.io", "v1", "csistoragecapacities",
                                                   "CSIStorageCapacity"};
FAUXLET_EARLY const Resource kVolumeAttachments{"storage.k8s.io", "v1", "volumeattachments", "VolumeAttachment", false};
FAUXLET_EARLY const Resource kCustomResourceDefinitions{"apiextensions.k8s.io", "v1", "customresourcedefinitions",
                                                        "CustomResourceDefinition", false};
FAUXLET_EARLY const Resource kLeases{"coordination.k8s.io", "v1", "leases", "Lease"};
FAUXLET_EARLY const Resource kPriorityClasses{"scheduling.k8s.io", "v1", "priorityclasses", "PriorityClass", false};
FAUXLET_EARLY const Resource kStorageClasses{"storage.k8s.io", "v1", "storageclasses", "StorageClass", false};
FAUXLET_EARLY const Resource kSubjectAccessReviews{"authorization.k8s.io", "v1", "subjectaccessreviews",
                                                   "SubjectAccessReview", false};

#undef FAUXLET_EARLY

}  // namespace fauxlet::kube
