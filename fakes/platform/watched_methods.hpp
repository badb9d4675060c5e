#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace fauxlet::fakes {

/// The calls to plugins that are recorded, and subject to faults. The scenario schema lists them too.
inline constexpr auto kWatchedMethods = std::to_array<std::string_view>(
    {"NodePrepareResources", "NodeUnprepareResources", "Allocate", "NodeGetInfo", "NodeStageVolume",
     "NodeUnstageVolume", "NodePublishVolume", "NodeUnpublishVolume", "CreateVolume", "DeleteVolume",
     "ControllerPublishVolume", "ControllerUnpublishVolume"});

/// A fault may also name "Register", which stands for the kubelet's acceptance of a plugin.
inline std::vector<std::string> faultable_methods() {
  std::vector<std::string> methods(kWatchedMethods.begin(), kWatchedMethods.end());
  methods.emplace_back("Register");
  return methods;
}

}  // namespace fauxlet::fakes
