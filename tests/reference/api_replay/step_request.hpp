#pragma once

#include <string>

#include "fakes/apiserver/api_server.hpp"
#include "fauxlet/core/result.hpp"
#include "fauxlet/kube/request.hpp"

namespace fauxlet::api_replay {

struct StepRequest {
  kube::Request request;
  kube::User user;
  /// For a watch: whether the server would close it after a while.
  bool times_out = false;
};

/// "GET pods/a", or "read".
std::string describe_step(const Json& step);

/// What an expanded step asks of the server. The error names what an in-process server lacks for it.
Result<StepRequest> to_request(const Json& step, const Json& body, const fakes::apiserver::ApiServer& server);

}  // namespace fauxlet::api_replay
