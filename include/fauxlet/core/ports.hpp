#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "fauxlet/core/result.hpp"
#include "fauxlet/core/subscription.hpp"
#include "fauxlet/core/task.hpp"

namespace fauxlet {

struct HttpRequest {
  std::string method = "GET";
  std::string path;
  std::string body;
  /// Empty for none.
  std::string bearer_token{};
  /// Whether it is sent over TLS, without a check of the certificate. A `PortService` answers either way.
  bool https = false;
};

struct HttpResponse {
  int status = 200;
  std::string body;
};

/// What answers on a TCP port; a protocol without a handler is refused. Handlers run on the listener's executor.
struct PortService {
  std::function<Task<HttpResponse>(HttpRequest)> http;
  /// The gRPC health protocol: whether the named service is serving.
  std::function<bool(std::string_view service)> grpc_health;
};

/// The seam for TCP ports, in the network of a pod or of its node.
class Ports {
 public:
  virtual ~Ports() = default;

  /// Fails with "listen tcp :PORT: bind: address already in use" if the port is taken.
  virtual Result<Subscription> listen(int port, PortService service) = 0;
};

}  // namespace fauxlet
