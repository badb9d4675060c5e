#pragma once

#include <string>
#include <vector>

#include "sim/explain/evidence.hpp"

namespace fauxlet::sim::explain {

struct ClusterReading {
  Evidence evidence;
  /// That of the kubeconfig's context.
  std::string usual_ns = "default";
  /// What could not be read, or only in part.
  std::vector<std::string> notes;
};

/// Lists the relevant kinds, and writes nothing. A kind that the user may not list in all namespaces is read in `ns`,
/// or in the context's if that is empty. Throws InputError.
ClusterReading read_cluster(const std::string& kubeconfig, const std::string& context, const std::string& ns);

}  // namespace fauxlet::sim::explain
