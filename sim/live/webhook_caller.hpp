#pragma once

#include <map>
#include <string>
#include <tuple>

#include "fauxlet/core/executor.hpp"
#include "fauxlet/core/ports.hpp"
#include "sim/world/exterior.hpp"
#include "src/wire/http/client.hpp"

namespace fauxlet::sim {

/// Posts reviews over HTTPS, and keeps connections for the next.
class WebhookCaller {
 public:
  explicit WebhookCaller(wire::Reactor& reactor) : reactor_(reactor) {}

  Task<Result<HttpResponse>> post(Executor& caller, WebhookServer server, HttpRequest request, Duration limit);

 private:
  Result<wire::http::Client*> client_for(const WebhookServer& server, const Executor& clock);

  wire::Reactor& reactor_;
  std::map<std::tuple<std::string, int, std::string, std::string>, wire::http::Client> clients_;
};

}  // namespace fauxlet::sim
