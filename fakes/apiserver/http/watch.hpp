#pragma once

#include "fakes/apiserver/http/front_state.hpp"

namespace fauxlet::fakes::apiserver::http {

/// Starts an authorised watch, which lasts until the client leaves, its time is up or the server ends it.
kube::ApiResult<> serve_watch(Visit& visit, const ServedPointer& served, const kube::Request& request);

}  // namespace fauxlet::fakes::apiserver::http
