#pragma once

#include "fakes/apiserver/http/front_state.hpp"

namespace fauxlet::fakes::apiserver::http {

/// Answers for a path that is about no resource: discovery, OpenAPI, the version and health.
kube::ApiResult<> serve_page(Visit& visit);

}  // namespace fauxlet::fakes::apiserver::http
