#pragma once

#include <span>
#include <string_view>
#include <utility>

#include "fauxlet/kube/object.hpp"

namespace fauxlet::controllers::lvm {

extern const kube::Resource kLvmClusters;
extern const kube::Resource kVolumeGroups;
extern const kube::Resource kNodeStatuses;
extern const kube::Resource kSecurityConstraints;

inline constexpr std::string_view kFinalizer = "lvmcluster.topolvm.io";

// The operator puts these into its pods, and its image answers to them.
inline constexpr std::string_view kLvmdConfigPath = "/etc/topolvm/lvmd.yaml";
inline constexpr std::string_view kVgManagerCommand = "/vgmanager";
inline constexpr std::string_view kFileCheckerScript =
    "until [ -f /etc/topolvm/lvmd.yaml ]; do echo waiting for lvmd config file; sleep 5; done";

class LvmCluster : public kube::Object {
 public:
  LvmCluster(Object object) : Object(std::move(object)) {}

  /// Each is `{name, nodeSelector, deviceSelector}`.
  std::span<const Json> device_classes() const { return spec()["deviceClasses"].items(); }
  const Json& tolerations() const { return spec()["tolerations"]; }
};

}  // namespace fauxlet::controllers::lvm
