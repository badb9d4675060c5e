#pragma once

#include <string>
#include <vector>

#include "fauxlet/system.hpp"
#include "sim/input/field.hpp"
#include "sim/world/cluster_spec.hpp"

namespace fauxlet::sim {

/// Reads a scenario's `programs` into the cluster. Throws InputError.
void read_programs(const Field& programs, const std::vector<System>& systems, ClusterSpec& cluster);

/// Flags that read IMAGE=PATH or IMAGE=host, as a scenario's `programs`. Throws InputError.
Json read_program_flags(const std::vector<std::string>& flags);
/// The scenario with these programs. Each replaces what the scenario runs for the same image, and keeps the rest that
/// it says of it, such as `env`.
Field with_programs(const Field& scenario, const Json& programs);

/// A path of this machine that a scenario gives, free of links. Something must be there.
std::string read_machine_path(const Field& path);

}  // namespace fauxlet::sim
