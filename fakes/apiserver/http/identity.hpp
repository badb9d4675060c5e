#pragma once

#include "fakes/apiserver/http/front_state.hpp"

namespace fauxlet::fakes::apiserver::http {

/// Sets the visit's user and route: by token or as anonymous, and then as whom that user impersonates.
kube::ApiResult<> identify(Visit& visit);

}  // namespace fauxlet::fakes::apiserver::http
