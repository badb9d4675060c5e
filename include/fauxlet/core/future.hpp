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
  FutureState() = default;
  explicit FutureState(Executor& waiters_executor) : executor(&waiters_executor) {}

  Executor* executor = nullptr;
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
    if (state_ && task_ != nullptr) state_->waiter = nullptr;
  }

  bool await_ready() const noexcept { return state_->value.has_value(); }
  template <class WaitersPromise>
  void await_suspend(std::coroutine_handle<WaitersPromise> waiter) {
    FAUXLET_CHECK(!state_->waiter, "only one coroutine awaits a promise");
    task_ = waiter.promise().state;
    task_->running = false;
    if (!task_->cancelled) state_->waiter = waiter;
  }
  T await_resume() {
    if (task_ != nullptr) task_->running = true;
    return std::move(state_->value).value();
  }

 private:
  std::shared_ptr<detail::FutureState<T>> state_;
  /// This is null unless it has had to wait.
  detail::TaskState* task_ = nullptr;
};

/// Delivers a value to a waiting coroutine, from any component. Copies are one promise and the first `set`
/// wins, so a time-out is a timer that sets it too. Setting it after the waiter has crashed does nothing.
template <class T>
class Promise {
 public:
  /// `executor` is that of the coroutine that will wait.
  explicit Promise(Executor& executor) : state_(std::make_shared<detail::FutureState<T>>(executor)) {}

  Future<T> future() const { return Future<T>(state_); }
  bool is_awaited() const { return static_cast<bool>(state_->waiter); }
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
