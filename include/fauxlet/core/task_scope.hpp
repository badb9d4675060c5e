#pragma once

#include <exception>
#include <functional>
#include <list>

#include "fauxlet/core/executor.hpp"

namespace fauxlet {

/// Owns tasks that run in the background, and cancels them when it is destroyed. Declare it after the members that
/// its tasks use, so that they end first.
///
/// A cancelled task's frames are destroyed at once. A task may also cancel its own scope: the coroutine that does so
/// goes on until it returns or waits, and none that awaits it is resumed.
class TaskScope {
 public:
  using FailureHandler = std::function<void(std::exception_ptr)>;

  /// Without a handler, an exception that leaves a task crashes the component.
  explicit TaskScope(Executor& executor, FailureHandler on_failure = nullptr)
      : executor_(executor), on_failure_(std::move(on_failure)) {}
  TaskScope(const TaskScope&) = delete;
  TaskScope& operator=(const TaskScope&) = delete;
  ~TaskScope() { cancel(); }

  /// Starts the task in a later turn.
  void spawn(Task<> task);
  /// Runs the task now, up to its first wait.
  void start(Task<> task);
  /// Ends every task, the newest first, since it may refer to the frames of those that spawned it.
  void cancel();
  bool empty() const { return roots_.empty(); }

 private:
  struct Root {
    detail::TaskState state;
    Task<> task;
  };
  using Roots = std::list<Root>;

  Roots::iterator adopt(Task<> task);
  static void run(Root& root);
  Task<> supervise(Task<> task, Roots::iterator self);

  Executor& executor_;
  FailureHandler on_failure_;
  Roots roots_;
  /// This is active from the first `spawn` until `cancel`, and guards the starts that are queued.
  Subscription starts_;
};

}  // namespace fauxlet
