#pragma once

#include "fauxlet/core/subscription.hpp"
#include "fauxlet/core/task.hpp"
#include "fauxlet/kube/request.hpp"

namespace fauxlet::fakes::apiserver::http {

/// The way from one component to the server, with its faults and its name in the trace.
class Route {
 public:
  virtual ~Route() = default;

  /// As `ApiServer::handle`, on the platform's executor. An error of code 0 drops the connection.
  virtual Task<kube::ApiResult<kube::Response>> send(kube::Request request, kube::User user) = 0;
  /// As `ApiServer::watch`, except that events may come in later turns.
  virtual void watch(const kube::Request& request, const kube::User& user, Subscription::Token token,
                     kube::WatchHandler handler) = 0;
  /// Tells of a request that the front has refused by itself.
  virtual void note_refusal(const kube::Request& request, const kube::ApiError& refusal) = 0;
};

}  // namespace fauxlet::fakes::apiserver::http
