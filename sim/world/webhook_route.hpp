#pragma once

#include "fakes/apiserver/api_server.hpp"
#include "fauxlet/core/task.hpp"

namespace fauxlet::sim {

class Cluster;

/// Takes an AdmissionReview to a ready pod behind the Service, as kube-proxy would, or in a live world to a URL.
Task<Result<Json>> call_webhook(Cluster& cluster, fakes::apiserver::WebhookAddress address, Json review);

}  // namespace fauxlet::sim
