#pragma once

#include <coroutine>
#include <exception>
#include <optional>
#include <utility>

#include "fauxlet/core/check.hpp"

namespace fauxlet {

namespace detail {

/// All the frames of one task of a TaskScope share this.
struct TaskState {
  bool running = false;
  bool cancelled = false;
};

inline bool is_cancelled(const TaskState* state) { return state != nullptr && state->cancelled; }

template <class T>
struct TaskValue {
  void return_value(T result) { value.emplace(std::move(result)); }
  T take() { return std::move(value).value(); }

  std::optional<T> value;
};

template <>
struct TaskValue<void> {
  void return_void() {}
  void take() {}
};

}  // namespace detail

/// A coroutine that starts when it is awaited or spawned. Destroying a Task destroys its frame and every frame
/// that it awaits, which is how a crash ends a component's work.
///
/// g++ 12 miscompiles braces, lambdas and defaulted class arguments inside a `co_await` expression, and a
/// `co_await` inside a condition: name the argument or the result first. A coroutine takes by value whatever
/// might not outlive it, and is never a lambda with captures.
template <class T = void>
class [[nodiscard]] Task {
 public:
  struct promise_type;  // NOLINT(readability-identifier-naming): the language fixes the name
  using Handle = std::coroutine_handle<promise_type>;

  struct ResumeParent {
    bool await_ready() const noexcept { return false; }
    std::coroutine_handle<> await_suspend(Handle finished) const noexcept {
      return detail::is_cancelled(finished.promise().state) ? std::noop_coroutine() : finished.promise().parent;
    }
    void await_resume() const noexcept {}
  };

  struct promise_type : detail::TaskValue<T> {
    // Without a declared constructor, g++ 12 fills the members from the coroutine's arguments.
    promise_type() noexcept {}  // NOLINT(modernize-use-equals-default)

    Task get_return_object() { return Task(Handle::from_promise(*this)); }
    std::suspend_always initial_suspend() const noexcept { return {}; }
    ResumeParent final_suspend() const noexcept { return {}; }
    void unhandled_exception() { exception = std::current_exception(); }

    std::coroutine_handle<> parent = std::noop_coroutine();
    detail::TaskState* state = nullptr;
    std::exception_ptr exception;
  };

  Task() = default;
  Task(Task&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
  Task& operator=(Task other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~Task() {
    if (handle_) handle_.destroy();
  }

  /// Runs a task that nobody awaits up to its first suspension. Only a TaskScope needs this.
  void start(detail::TaskState* state) {
    handle_.promise().state = state;
    handle_.resume();
  }

  bool await_ready() const noexcept { return false; }
  // Returns a bool, so that a loop over tasks that finish at once does not grow the stack without tail calls.
  template <class ParentPromise>
  bool await_suspend(std::coroutine_handle<ParentPromise> parent) {
    FAUXLET_CHECK(handle_ && !handle_.done(), "a task is awaited once, and not after it was moved");
    start(parent.promise().state);
    if (handle_.done()) return detail::is_cancelled(parent.promise().state);
    handle_.promise().parent = parent;
    return true;
  }
  T await_resume() {
    if (handle_.promise().exception) std::rethrow_exception(handle_.promise().exception);
    return handle_.promise().take();
  }

 private:
  explicit Task(Handle handle) : handle_(handle) {}

  Handle handle_;
};

}  // namespace fauxlet
