#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "fakes/host/node_spec.hpp"
#include "fauxlet/core/json.hpp"
#include "fauxlet/core/time.hpp"

namespace fauxlet::fakes::kubelet {

struct DeviceCount {
  std::int64_t all = 0;
  std::int64_t healthy = 0;

  bool operator==(const DeviceCount&) const = default;
};
/// By resource name.
using DeviceCounts = std::map<std::string, DeviceCount>;

/// What a kubelet knows of its machine.
struct NodeFacts {
  const host::NodeSpec& spec;
  std::string address;
  std::string kernel;
  std::string boot_id;
  std::string kubelet_version;
  DeviceCounts devices;
  /// The attachable volumes that must not be detached.
  std::vector<std::string> volumes_in_use;
};

/// The labels that a kubelet puts on its Node by itself.
Json standard_labels(const std::string& node_name);

/// `stored` with all that the kubelet owns put right. Others' conditions stay, and so do the extended resources
/// that they added to the capacity, which become allocatable.
Json node_status(const NodeFacts& facts, const Json& stored, Time now);

}  // namespace fauxlet::fakes::kubelet
