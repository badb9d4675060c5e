#pragma once

#include "src/controllers/module/nodes/placement.hpp"

namespace fauxlet::controllers::module {

/// Adds the labels that the node ought to have next for this Module. An upgrade advances by one label a call.
void add_node_labels(const Placement& placement, Json& labels);

}  // namespace fauxlet::controllers::module
