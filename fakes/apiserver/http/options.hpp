#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "fakes/apiserver/http/front_state.hpp"

namespace fauxlet::fakes::apiserver::http {

/// Reads the query into a request that has its verb and its body.
kube::ApiResult<> read_options(const Visit& visit, kube::Request& request);

/// None if the query lacks it.
kube::ApiResult<std::optional<std::int64_t>> integer_option(const Visit& visit, std::string_view name);

}  // namespace fauxlet::fakes::apiserver::http
