#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "fakes/apiserver/backend.hpp"
#include "fakes/apiserver/http/event_lines.hpp"
#include "fakes/apiserver/http/media.hpp"
#include "fakes/apiserver/http/nodes.hpp"
#include "fakes/apiserver/http/tokens.hpp"
#include "src/wire/http/server.hpp"
#include "src/wire/http/url.hpp"

namespace fauxlet::fakes::apiserver::http {

/// All that one front holds.
struct FrontState {
  explicit FrontState(ApiServer& served) : server(served), backend(served.backend()), tokens(backend) {}

  Executor& executor() const { return backend.platform.executor(); }
  int minor_version() const { return backend.platform.features().minor_version(); }

  ApiServer& server;
  Backend& backend;
  Tokens tokens;
  Nodes nodes;
  EventLines event_lines;
  /// A Service's pods take them in turn.
  std::size_t proxied_requests = 0;
};

/// A Status as JSON, with its members in the order of Kubernetes, since clients compare such text.
std::string status_text(const Json& status);

/// One HTTP request on its way through the front.
struct Visit {
  FrontState& front;
  std::shared_ptr<wire::http::Exchange> exchange;
  wire::http::Target target;
  kube::User user;
  /// Null for straight to the server.
  std::shared_ptr<Route> route;
  Wanted wanted;
  std::vector<std::string> warnings;

  const wire::http::Request& http() const { return exchange->request(); }
  std::string_view header(std::string_view name) const { return http().headers.get(name); }
  const wire::http::Query& query() const { return target.query; }
  /// As Kubernetes reads a switch in a query: on unless it is missing, "0" or "false".
  bool flag(std::string_view name) const;

  wire::http::Headers reply_headers(std::string_view content_type) const;
  void reply(int code, const Json& document) const;
  void reply(int code, std::string_view content_type, std::string body) const;
  /// An error of code 0 drops the connection.
  void refuse(const kube::ApiError& error) const;
};

}  // namespace fauxlet::fakes::apiserver::http
