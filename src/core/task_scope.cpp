#include "fauxlet/core/task_scope.hpp"

#include <utility>

namespace fauxlet {
namespace {

/// Calls a function once the coroutine that awaits this is suspended, so that the function may destroy its frame.
template <class Function>
struct AfterSuspending : std::suspend_always {
  explicit AfterSuspending(Function last) : function(std::move(last)) {}

  void await_suspend(std::coroutine_handle<> /*self*/) const {
    const Function own = function;
    own();
  }

  Function function;
};

template <class Owned>
Task<> drop_later(Owned /*owned*/) {
  co_return;
}

}  // namespace

void TaskScope::spawn(Task<> task) {
  if (!starts_.active()) starts_ = Subscription::open();
  executor_.post([root = &*adopt(std::move(task)), wanted = starts_.token()] {
    if (wanted.active()) run(*root);
  });
}

void TaskScope::start(Task<> task) { run(*adopt(std::move(task))); }

void TaskScope::cancel() {
  // A frame's destructor may spawn further tasks.
  while (!roots_.empty()) {
    starts_.cancel();
    Roots newest;
    newest.splice(newest.end(), roots_, std::prev(roots_.end()));
    newest.front().state.cancelled = true;
    if (newest.front().state.running) executor_.spawn(drop_later(std::move(newest)));
  }
}

TaskScope::Roots::iterator TaskScope::adopt(Task<> task) {
  const auto root = roots_.emplace(roots_.end());
  root->task = supervise(std::move(task), root);
  return root;
}

void TaskScope::run(Root& root) {
  root.state.running = true;
  root.task.start(&root.state);
}

Task<> TaskScope::supervise(Task<> task, Roots::iterator self) {
  std::exception_ptr failure;
  try {
    co_await task;
  } catch (...) {
    failure = std::current_exception();
  }
  if (failure && on_failure_) {
    on_failure_(failure);
  } else if (failure) {
    executor_.post([failure] { std::rethrow_exception(failure); });
  }
  // The frame leaves the list before it is destroyed, since one of its arguments may own this scope.
  const AfterSuspending end([this, self] {
    Roots finished;
    finished.splice(finished.end(), roots_, self);
  });
  co_await end;
}

}  // namespace fauxlet
