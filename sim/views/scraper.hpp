#pragma once

#include <set>
#include <string>
#include <utility>
#include <vector>

#include "fauxlet/core/ports.hpp"
#include "fauxlet/kube/pod.hpp"

namespace fauxlet::sim {

class TaskRunner;

/// What came of asking one port for /metrics.
struct Scrape {
  Result<std::string> page;
  /// False if a failure may only mean that the port is for something else.
  bool has_metrics = false;
};

/// Fetches /metrics as Prometheus would: over HTTP, or over HTTPS with an administrator's token.
class Scraper {
 public:
  /// Asks each TCP port that a running pod declares, or to which a Service leads.
  std::vector<Scrape> scrape(TaskRunner& runner, const kube::Pod& pod);

 private:
  Result<HttpResponse> fetch(TaskRunner& runner, const kube::Pod& pod, int port);

  /// The ports that speak TLS, by their pod's UID. A server logs each plain request to one as an error.
  std::set<std::pair<std::string, int>> secure_;
};

}  // namespace fauxlet::sim
