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

/// Runs the tasks side by side and ends when all have.
Task<> run_all(Executor& executor, std::vector<Task<>> tasks);

/// Wakes one worker. Notifications that come while it is busy count as one.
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
  std::optional<Promise<bool>> waiter_;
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
  Promise<bool> join();

  Executor& executor_;
  bool open_ = false;
  std::vector<Promise<bool>> waiters_;
};

}  // namespace fauxlet
