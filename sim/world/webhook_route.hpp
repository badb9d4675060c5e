#pragma once

#include "fakes/apiserver/api_server.hpp"
#include "fauxlet/core/task.hpp"
#include "sim/world/exterior.hpp"

namespace fauxlet::sim {

class Cluster;

using ReviewPoster = std::function<Task<Result<HttpResponse>>(WebhookServer, HttpRequest, Duration limit)>;

/// Takes a review to a ready pod behind the Service, as kube-proxy would, or in a live world to a URL.
Task<Result<Json>> call_webhook(Cluster& cluster, fakes::apiserver::WebhookAddress address, Json review);
Task<Result<Json>> call_webhook_at_url(ReviewPoster post, fakes::apiserver::WebhookAddress address, Json review);

}  // namespace fauxlet::sim
