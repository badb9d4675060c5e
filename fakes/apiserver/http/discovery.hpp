#pragma once

#include <span>
#include <string>

#include "fakes/apiserver/http/front_state.hpp"

namespace fauxlet::fakes::apiserver::http {

/// For a path of up to three segments that starts with "api" or "apis".
kube::ApiResult<> serve_discovery(Visit& visit, std::span<const std::string> segments);

}  // namespace fauxlet::fakes::apiserver::http
