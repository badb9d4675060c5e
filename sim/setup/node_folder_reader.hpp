#pragma once

#include <memory>
#include <vector>

#include "fakes/host/node_spec.hpp"
#include "sim/input/field.hpp"

namespace fauxlet::sim {

/// Reads a node's `filesFrom`: files and folders of this machine, by their path on the node. Null if it has none.
std::shared_ptr<const std::vector<fakes::host::NodeFile>> read_node_folders(const Field& folders);

}  // namespace fauxlet::sim
