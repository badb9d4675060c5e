#pragma once

#include "fakes/apiserver/http/api_path.hpp"
#include "fakes/apiserver/http/front_state.hpp"
#include "fauxlet/core/task.hpp"

namespace fauxlet::fakes::apiserver::http {

/// Answers a request about a resource, or leaves a refusal to the caller. The arguments outlive the task.
Task<kube::ApiResult<>> serve_resource(Visit& visit, ApiPath& path);

}  // namespace fauxlet::fakes::apiserver::http
