#pragma once

#include <memory>

#include "fakes/apiserver/http/tokens.hpp"
#include "fauxlet/kube/pod.hpp"

namespace fauxlet::sim {

class Cluster;

/// The way to the API server for a pod's outside programs. They share one token, so a fault that names any of the
/// pod's containers strikes them all, and the trace puts their requests down to the first.
std::shared_ptr<fakes::apiserver::http::Route> route_from(Cluster& cluster, const kube::Pod& pod);

}  // namespace fauxlet::sim
