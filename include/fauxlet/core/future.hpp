#pragma once

#include <coroutine>
#include <memory>
#include <optional>
#include <utility>

#include "fauxlet/core/executor.hpp"

namespace fauxlet {

namespace detail {

template <class T>
struct FutureState {
  explicit FutureState(Executor& waiters_executor) : executor(&waiters_executor) {}

  Executor* executor;
  std::optional<T> value;
  std::coroutine_handle<> waiter;
};

}  // namespace detail

/// A value that a Promise will deliver. Await it once.
template <class T>
class [[nodiscard]] Future {
 public:
  explicit Future(std::shared_ptr<detail::FutureState<T>> state) : state_(std::move(state)) {}
  Future(Future&&) noexcept = default;
  Future& operator=(Future&&) = delete;
  ~Future() {
    if (state_) state_->waiter = nullptr;
  }

  bool await_ready() const noexcept { return state_->value.has_value(); }
  void await_suspend(std::coroutine_handle<> waiter) noexcept { state_->waiter = waiter; }
  T await_resume() { return std::move(state_->value).value(); }

 private:
  std::shared_ptr<detail::FutureState<T>> state_;
};

/// Delivers a value to a waiting coroutine, from any component. Copies are one promise and the first `set`
/// wins, so a time-out is a timer that sets it too. Setting it after the waiter has crashed does nothing.
template <class T>
class Promise {
 public:
  /// `executor` is that of the coroutine that will wait.
  explicit Promise(Executor& executor) : state_(std::make_shared<detail::FutureState<T>>(executor)) {}

  Future<T> future() const { return Future<T>(state_); }
  bool is_set() const { return state_->value.has_value(); }

  void set(T value) const {
    if (is_set()) return;
    state_->value.emplace(std::move(value));
    if (!state_->waiter) return;
    state_->executor->post([state = state_] {
      if (state->waiter) std::exchange(state->waiter, nullptr).resume();
    });
  }

 private:
  std::shared_ptr<detail::FutureState<T>> state_;
};

}  // namespace fauxlet
