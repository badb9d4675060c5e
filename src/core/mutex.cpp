#include "fauxlet/core/mutex.hpp"

#include <utility>

namespace fauxlet {

Task<> Mutex::lock() {
  if (!std::exchange(locked_, true)) co_return;
  const Promise<bool> turn = waiters_.emplace_back(executor_);
  co_await turn.future();
}

void Mutex::unlock() {
  FAUXLET_CHECK(locked_, "only a locked mutex is unlocked");
  // A waiter that has been cancelled would never unlock it again.
  while (!waiters_.empty() && !waiters_.front().is_awaited()) waiters_.pop_front();
  locked_ = !waiters_.empty();
  if (!locked_) return;
  waiters_.front().set(true);
  waiters_.pop_front();
}

}  // namespace fauxlet
