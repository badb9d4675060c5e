#pragma once

#include <optional>
#include <vector>

#include "fauxlet/core/executor.hpp"
#include "fauxlet/core/future.hpp"
#include "fauxlet/core/task.hpp"

namespace fauxlet {

Task<> sleep(Executor& executor, Duration delay, Wait why);

/// Never ends: keeps a component's state alive in its main task.
Task<> forever();

/// Runs the tasks side by side and ends when all have. Cancelling it cancels them.
Task<> run_all(Executor& executor, std::vector<Task<>> tasks);

namespace detail {

class Waiters {
 public:
  Promise<bool> join(Executor& executor);
  void wake_all();

 private:
  std::vector<Promise<bool>> promises_;
};

}  // namespace detail

/// Wakes whoever waits, or else the next to wait. Notifications that come while nobody waits count as one.
class Signal {
 public:
  explicit Signal(Executor& executor) : executor_(executor) {}

  void notify();
  Task<> wait();
  /// False if the time ran out first.
  Task<bool> wait_for(Duration limit, Wait why);

 private:
  Executor& executor_;
  bool pending_ = false;
  detail::Waiters waiters_;
};

/// Opens once, for any number of waiters.
class Latch {
 public:
  explicit Latch(Executor& executor) : executor_(executor) {}

  void open();
  bool is_open() const { return open_; }
  Task<> wait();
  /// False if the time ran out first.
  Task<bool> wait_for(Duration limit, Wait why);

 private:
  Executor& executor_;
  bool open_ = false;
  detail::Waiters waiters_;
};

}  // namespace fauxlet
