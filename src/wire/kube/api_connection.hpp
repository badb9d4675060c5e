#pragma once

#include <memory>
#include <string>

#include "fauxlet/core/executor.hpp"
#include "src/wire/http/client.hpp"
#include "src/wire/kube/api_access.hpp"

namespace fauxlet::wire {

/// HTTP to an API server, with our credentials.
class ApiConnection {
 public:
  ApiConnection(Reactor& reactor, Executor& executor, ApiAccess access, std::shared_ptr<tls::Context> tls,
                std::string name);

  /// Repeats the request as long as the server asks for that, within reason.
  Task<Result<http::Response>> send(http::Request request);
  Handle stream(http::Request request, http::ResponseHandlers handlers);

 private:
  Task<Result<http::Response>> send_once(http::Request request);
  http::Request signed_copy(http::Request request);

  Executor& executor_;
  ApiAccess access_;
  std::string name_;
  http::Client client_;
};

}  // namespace fauxlet::wire
