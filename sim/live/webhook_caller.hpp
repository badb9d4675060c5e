#pragma once

#include <functional>
#include <map>
#include <string>
#include <tuple>

#include "fauxlet/core/executor.hpp"
#include "fauxlet/core/ports.hpp"
#include "src/wire/http/client.hpp"

namespace fauxlet::sim {

/// Posts reviews over HTTPS, and keeps connections for the next.
class WebhookCaller {
 public:
  struct Server {
    /// What its certificate must name.
    std::string host;
    int port = 0;
    /// PEM. Empty for the system's authorities.
    std::string authority;
    /// For a server in a pod: what tells it from others behind the same name, and the way there.
    std::string endpoint;
    std::function<Result<wire::Descriptor>()> dial;
  };

  explicit WebhookCaller(wire::Reactor& reactor) : reactor_(reactor) {}

  Task<Result<HttpResponse>> post(Executor& caller, Server server, HttpRequest request, Duration limit);

 private:
  Result<wire::http::Client*> client_for(const Server& server);

  wire::Reactor& reactor_;
  std::map<std::tuple<std::string, int, std::string, std::string>, wire::http::Client> clients_;
};

}  // namespace fauxlet::sim
