#pragma once

#include "fakes/apiserver/verbs/call.hpp"
#include "fauxlet/core/subscription.hpp"

// What the verbs do besides for a resource that a webhook converts. They work in the version of the request, and
// convert on the way from and to the store.
namespace fauxlet::fakes::apiserver {

Task<kube::ApiResult<>> convert_for_request(const Call& call, kube::Object& object);
Task<kube::ApiResult<>> convert_for_storage(const Call& call, kube::Object& object);
/// For a response that holds objects as they are stored.
Task<Answer> convert_response(const Call& call, kube::Response response);
/// Passes the events on in their order, each once it is converted. A failure ends the watch.
kube::WatchHandler converting_handler(const Call& call, Subscription::Token token, kube::WatchHandler handler);

}  // namespace fauxlet::fakes::apiserver
