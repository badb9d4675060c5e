#pragma once

#include <cstddef>

#include "src/drivers/cpu/topology.hpp"

namespace fauxlet::drivers::cpu {

/// Picks `count` of the free CPUs, as closely packed as it can: whole NUMA nodes and sockets, whole L3 groups, the
/// first cores of one L3 group, whole cores, then single threads. Of like units the fullest is taken first.
Result<CpuSet> pick_cpus(const Topology& topology, const CpuSet& free, std::size_t count);

}  // namespace fauxlet::drivers::cpu
