#pragma once

#include "fakes/apiserver/http/nodes.hpp"

namespace fauxlet::sim {

class Cluster;

/// Leads `pods/log` and `pods/exec` to the runtimes of the cluster's nodes.
fakes::apiserver::http::Nodes node_access(Cluster& cluster);

}  // namespace fauxlet::sim
