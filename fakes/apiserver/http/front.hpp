#pragma once

#include <memory>
#include <string>

#include "fakes/apiserver/http/nodes.hpp"
#include "fakes/apiserver/http/tokens.hpp"

namespace fauxlet::wire::http {
class Exchange;
struct Response;
}  // namespace fauxlet::wire::http

namespace fauxlet::fakes::apiserver {
class ApiServer;
}

namespace fauxlet::fakes::apiserver::http {

struct FrontState;

/// Kubernetes's HTTP protocol in front of an ApiServer, which must outlive it. Making one costs next to nothing.
/// Drop it only when the platform's executor runs no more.
class Front {
 public:
  explicit Front(ApiServer& server);
  Front(const Front&) = delete;
  Front& operator=(const Front&) = delete;
  ~Front();

  /// May be called between turns: the work is done in a later turn of the platform's executor.
  void handle(std::shared_ptr<wire::http::Exchange> exchange);

  /// For `ServerOptions::refusal`: what the HTTP server refuses by itself, as a Status.
  static wire::http::Response word_refusal(int status, std::string message);

  Tokens& tokens();
  void set_nodes(Nodes nodes);

 private:
  std::unique_ptr<FrontState> front_;
};

}  // namespace fauxlet::fakes::apiserver::http
