#pragma once

#include <functional>
#include <memory>
#include <utility>

#include "fauxlet/core/executor.hpp"

namespace fauxlet::fakes::host {

/// A handler of another component, which is called in order on its own executor for as long as it subscribes.
template <class... Arguments>
class Watcher {
 public:
  using Handler = std::function<void(const Arguments&...)>;

  Watcher(Executor& executor, const Subscription& subscription, Handler handler)
      : executor_(&executor), token_(subscription.token()), handler_(std::make_shared<Handler>(std::move(handler))) {}

  bool active() const { return token_.active(); }

  void tell(const Arguments&... arguments) const {
    if (!active()) return;
    executor_->post([token = token_, handler = handler_, arguments...] {
      if (token.active()) (*handler)(arguments...);
    });
  }

 private:
  Executor* executor_;
  Subscription::Token token_;
  std::shared_ptr<Handler> handler_;
};

}  // namespace fauxlet::fakes::host
