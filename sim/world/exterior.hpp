#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "fakes/platform/outside.hpp"
#include "fauxlet/core/ports.hpp"
#include "sim/executor/pace.hpp"
#include "src/wire/io/descriptor.hpp"

namespace fauxlet::sim {

class Cluster;

/// A server that takes admission and conversion reviews over HTTPS.
struct WebhookServer {
  /// What its certificate must name.
  std::string host;
  int port = 0;
  /// PEM. Empty for the system's authorities.
  std::string authority;
  /// For a server in a pod: what tells it from others behind the same name, and the way there.
  std::string endpoint;
  std::function<Result<wire::Descriptor>()> dial;
};

/// What a world needs of the real one, beside what its fakes need.
class Exterior : public fakes::Outside {
 public:
  virtual Pace& pace() = 0;
  /// The API is served from `attach` until `withdraw`, which is for when the world's loop has shut down.
  virtual void attach(Cluster& cluster) = 0;
  virtual void withdraw() = 0;

  virtual Task<Result<HttpResponse>> post_review(Executor& caller, WebhookServer server, HttpRequest request,
                                                 Duration limit) = 0;
  /// The API takes it as an administrator's.
  virtual std::string admin_token() = 0;
  /// How many requests have come from beyond the cluster's pods.
  virtual std::uint64_t requests_from_users() const = 0;
};

}  // namespace fauxlet::sim
