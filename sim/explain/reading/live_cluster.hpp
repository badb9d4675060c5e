#pragma once

#include <string>

#include "sim/explain/reading/collection.hpp"

namespace fauxlet::sim::explain {

/// Lists the relevant kinds, and writes nothing. A kind that the user may not list in all namespaces is read in `ns`,
/// or in the context's if that is empty. Throws InputError.
Reading read_cluster(const std::string& kubeconfig, const std::string& context, const std::string& ns);

}  // namespace fauxlet::sim::explain
