#pragma once

#include <string>

namespace fauxlet::kube {

/// A kind of object and the place where the API serves it.
struct Resource {
  std::string group;
  std::string version;
  std::string plural;
  std::string kind;
  bool namespaced = true;

  /// "v1" or "apps/v1".
  std::string api_version() const { return group.empty() ? version : group + "/" + version; }
  /// "pods" or "daemonsets.apps", as the API's messages name it.
  std::string qualified_name() const { return group.empty() ? plural : plural + "." + group; }

  /// Versions of one resource are the same resource.
  bool operator==(const Resource& other) const { return plural == other.plural && group == other.group; }
};

extern const Resource kConfigMaps;
extern const Resource kEvents;
extern const Resource kNamespaces;
extern const Resource kNodes;
extern const Resource kPersistentVolumeClaims;
extern const Resource kPersistentVolumes;
extern const Resource kPods;
extern const Resource kSecrets;
extern const Resource kServiceAccounts;
extern const Resource kRuntimeClasses;
extern const Resource kServices;

extern const Resource kControllerRevisions;
extern const Resource kDaemonSets;
extern const Resource kDeployments;
extern const Resource kReplicaSets;
extern const Resource kStatefulSets;
extern const Resource kJobs;

extern const Resource kDeviceClasses;
extern const Resource kDeviceTaintRules;
extern const Resource kResourceClaims;
extern const Resource kResourceClaimTemplates;
extern const Resource kResourceSlices;

extern const Resource kCsiDrivers;
extern const Resource kCsiNodes;
extern const Resource kCsiStorageCapacities;
extern const Resource kCustomResourceDefinitions;
extern const Resource kLeases;
extern const Resource kPriorityClasses;
extern const Resource kStorageClasses;
extern const Resource kSubjectAccessReviews;
extern const Resource kVolumeAttachments;

}  // namespace fauxlet::kube
