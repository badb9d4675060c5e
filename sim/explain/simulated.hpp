#pragma once

#include <string>
#include <vector>

#include "sim/explain/evidence.hpp"

namespace fauxlet::sim {
class Cluster;
}

namespace fauxlet::sim::explain {

/// All that a simulated cluster knows. Good until the cluster next changes.
Evidence evidence_of(Cluster& cluster);

/// The explanations of the first few of these pods that ask for devices, as plain text.
std::string explain_as_text(Cluster& cluster, const std::vector<kube::Object>& pods);

}  // namespace fauxlet::sim::explain
