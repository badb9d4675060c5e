#pragma once

#include <string>
#include <vector>

#include "fauxlet/system.hpp"
#include "sim/input/field.hpp"
#include "sim/world/cluster_spec.hpp"

namespace fauxlet::sim {

/// Reads a scenario's `cluster`, scripted plugins and `programs`. Throws InputError.
ClusterSpec read_cluster(const Field& scenario, const std::vector<System>& systems);

/// The node that the field names, which must be one of the cluster's.
const std::string& read_node_name(const Field& name, const ClusterSpec& cluster);
std::vector<fakes::host::DiskSpec> read_disks(const Field& disks);
/// A path on a node, which must be absolute.
std::string read_node_path(const std::string& path, const Field& where);

}  // namespace fauxlet::sim
