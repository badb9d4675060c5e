#pragma once

#include <string_view>

#include "fakes/host/sysfs.hpp"
#include "src/drivers/cpu/topology.hpp"

namespace fauxlet::drivers::cpu {

inline CpuSet cpus(std::string_view list) { return *CpuSet::parse(list); }

/// Two sockets with CPUs 0-3,8-11 and 4-7,12-15, in each of which the cores are numbered 0 to 3.
inline constexpr fakes::host::Topology kTwoSockets{2, 2, 4, 2};

inline Topology topology_of(const fakes::host::Topology& shape) {
  fakes::host::Disk disk;
  fakes::host::write_sysfs(disk, {.topology = shape});
  return *read_topology(*Sysfs::open(disk, ""));
}

}  // namespace fauxlet::drivers::cpu
