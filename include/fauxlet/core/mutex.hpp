#pragma once

#include <list>

#include "fauxlet/core/executor.hpp"
#include "fauxlet/core/future.hpp"
#include "fauxlet/core/task.hpp"

namespace fauxlet {

/// Lets the tasks of one executor through one at a time, in the order that they came. It has no guard, since a
/// destructor must wake nobody.
class Mutex {
 public:
  explicit Mutex(Executor& executor) : executor_(executor) {}

  bool locked() const { return locked_; }
  Task<> lock();
  void unlock();

 private:
  Executor& executor_;
  bool locked_ = false;
  std::list<Promise<bool>> waiters_;
};

}  // namespace fauxlet
