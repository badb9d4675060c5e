#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "fauxlet/core/executor.hpp"
#include "fauxlet/kube/request.hpp"
#include "src/wire/kube/api_connection.hpp"

namespace fauxlet::wire {

/// One watch of the seam, over as many HTTP requests as it takes. Its owner destroys it once it is no longer `wanted`.
class ResumingWatch {
 public:
  ResumingWatch(ApiConnection& connection, Executor& executor, kube::Request request, Subscription::Token subscribed,
                kube::WatchHandler handler);
  ResumingWatch(const ResumingWatch&) = delete;
  ResumingWatch& operator=(const ResumingWatch&) = delete;
  ~ResumingWatch() = default;

  bool wanted() const { return subscribed_.active(); }

 private:
  void connect();
  void received(std::string_view bytes);
  void ended(const Result<>& how);
  void resume_after(Duration delay);
  void deliver(kube::WatchEvent event);

  ApiConnection& connection_;
  Executor& executor_;
  /// With the version to go on from, if there is one.
  kube::Request request_;
  Subscription::Token subscribed_;
  std::shared_ptr<const kube::WatchHandler> handler_;

  Handle call_;
  Timer timer_;
  Time connected_;
  /// Its body holds what is not yet a whole line, or else the refusal.
  http::Response response_;
  bool delivered_any_ = false;
  int failures_ = 0;
};

}  // namespace fauxlet::wire
