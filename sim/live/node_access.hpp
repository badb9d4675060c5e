#pragma once

#include "fakes/apiserver/http/nodes.hpp"

namespace fauxlet::sim {

class Cluster;
class ClusterNetwork;

/// Leads logs, commands, forwarded ports and proxies to the cluster's nodes.
fakes::apiserver::http::Nodes node_access(Cluster& cluster, ClusterNetwork& network, wire::Reactor& reactor);

}  // namespace fauxlet::sim
