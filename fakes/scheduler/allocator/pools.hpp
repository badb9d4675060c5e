#pragma once

#include <optional>
#include <string>
#include <vector>

#include "fakes/scheduler/allocator/device.hpp"
#include "fauxlet/kube/node.hpp"

namespace fauxlet::fakes::scheduler {

struct InvalidPool {
  std::string driver;
  std::string pool;
  std::string fault;
};

/// What one node can use.
struct NodeDevices {
  /// Of the newest generation of each valid pool, in the order in which they are tried: by driver, pool and
  /// slice, and last what has binding conditions.
  std::vector<const Device*> devices;
  /// "driver/pool" of a pool that lacks some of its slices.
  std::optional<std::string> incomplete_pool;
  std::optional<InvalidPool> invalid_pool;
  /// From Kubernetes 1.35 on, an incomplete pool offers no device, and an invalid one is only this node's trouble.
  bool takes_whole_pools = false;
};

/// Slices that do not reach the node are passed over.
NodeDevices gather_devices(const std::vector<const Slice*>& slices, const kube::Node& node, int minor_version);

}  // namespace fauxlet::fakes::scheduler
