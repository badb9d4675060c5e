#pragma once

#include "fakes/host/disk.hpp"
#include "fakes/host/node_spec.hpp"

namespace fauxlet::fakes::host {

/// Writes the CPU and NUMA parts of /sys as Linux does on x86, with one L3 cache for each socket or NUMA node,
/// whichever is smaller.
void write_sysfs(Disk& disk, const NodeSpec& spec);
/// Adds what only the libraries of outside programs read, where the scenario has put nothing.
void complete_sysfs(Disk& disk, const NodeSpec& spec);

}  // namespace fauxlet::fakes::host
