#pragma once

#include <compare>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "fauxlet/core/json.hpp"
#include "fauxlet/plugin/device_plugin.hpp"

namespace fauxlet::fakes::kubelet {

struct DeviceUser {
  std::string pod_uid;
  std::string container;
  std::string resource;

  auto operator<=>(const DeviceUser&) const = default;
};

struct DeviceGrant {
  std::vector<std::string> ids;
  plugin::ContainerAllocation allocation;
};

/// Which container has which of the device plugins' devices.
struct DeviceLedger {
  std::map<DeviceUser, DeviceGrant> grants;
  /// Every resource that a plugin has offered, whether or not the plugin is there.
  std::set<std::string> resources;

  std::set<std::string> ids_in_use(const std::string& resource) const;

  Json to_checkpoint() const;
  static DeviceLedger from_checkpoint(const Json& checkpoint);
};

}  // namespace fauxlet::fakes::kubelet
