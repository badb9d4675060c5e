#pragma once

#include <compare>
#include <map>
#include <string>

#include "fauxlet/core/cpu_set.hpp"
#include "src/drivers/cpu/sysfs.hpp"

namespace fauxlet::drivers::cpu {

inline constexpr int kUnknown = -1;

/// Core IDs repeat between sockets and clusters, so only all three name a core.
struct CoreId {
  int socket = 0;
  int cluster = kUnknown;
  int core = 0;

  auto operator<=>(const CoreId&) const = default;
};

struct Cpu {
  int id = 0;
  CoreId core;
  int numa_node = 0;
  int l3_cache = kUnknown;
  /// "standard", "p-core" or "e-core".
  std::string core_type = "standard";
};

/// The CPUs that sysfs describes fully.
struct Topology {
  void add(const Cpu& cpu);

  std::map<int, Cpu> cpus;
  CpuSet all;
  std::map<int, CpuSet> sockets;
  std::map<int, CpuSet> numa_nodes;
  /// Without the CPUs that have none.
  std::map<int, CpuSet> l3_caches;
  std::map<CoreId, CpuSet> cores;
  /// From a name such as "pci0000:00" to the CPUs close to it.
  std::map<std::string, CpuSet> pcie_roots;
  bool smt = false;
  /// Online, but left out.
  CpuSet skipped;
};

Result<Topology> read_topology(const Sysfs& sysfs);

}  // namespace fauxlet::drivers::cpu
