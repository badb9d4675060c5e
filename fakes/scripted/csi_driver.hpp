#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "fakes/platform/platform.hpp"
#include "fauxlet/core/process.hpp"
#include "fauxlet/kube/quantity.hpp"

namespace fauxlet::fakes::scripted {

struct CsiDriverSpec {
  std::string name;
  /// Not empty.
  std::vector<std::string> nodes;
  bool attaches = false;
  bool stages = true;
  /// Each volume can be reached from one node only.
  bool local = true;
  /// Of each node, for local volumes. With one, the driver publishes how much is left.
  std::optional<kube::Quantity> capacity;
  /// Of each node; zero stands for no limit.
  std::int64_t max_volumes = 0;

  std::string topology_label() const { return name + "/node"; }
};

/// Its CSIDriver, and a StorageClass of its name that waits for the first consumer.
std::vector<std::pair<kube::Resource, kube::Object>> csi_driver_objects(const CsiDriverSpec& spec);
/// The node plugin, for `Host::run`. A volume's data is in /var/lib/csi/DRIVER/VOLUME.
Program csi_node_program(CsiDriverSpec spec);
/// The provisioner and the attacher. Their calls are recorded and subject to faults, as those to a node plugin are.
Task<> run_csi_controller(CsiDriverSpec spec, Platform& platform, Executor& executor, kube::Client& api);

}  // namespace fauxlet::fakes::scripted
