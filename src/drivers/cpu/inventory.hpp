#pragma once

#include <map>
#include <string>
#include <string_view>

#include "fauxlet/core/json.hpp"
#include "src/drivers/cpu/config.hpp"
#include "src/drivers/cpu/topology.hpp"

namespace fauxlet::drivers::cpu {

/// The capacity of a grouped device, counted in CPUs.
inline constexpr std::string_view kCpuCapacity = "dra.cpu/cpu";

/// What a node offers. It is fixed at start-up.
struct Inventory {
  Unit unit = Unit::NumaNode;
  Topology topology;
  CpuSet reserved;
  /// By device name, without the reserved ones.
  std::map<std::string, CpuSet> cpus_of;
  /// A list, as ResourceSlices have them.
  Json devices = Json::list();
};

Inventory take_inventory(Topology topology, const Config& config);

}  // namespace fauxlet::drivers::cpu
