#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "fauxlet/core/executor.hpp"

namespace fauxlet::sim {

class Cluster;
class RealWorld;

/// Lets time pass in a cluster for a caller that is no task itself, such as a view that has to ask a node.
class TaskRunner {
 public:
  virtual ~TaskRunner() = default;

  virtual Cluster& cluster() = 0;
  /// This is the scenario's own, as an administrator whom no fault strikes.
  virtual Executor& executor() = 0;
  /// Only a run that deals with real programs has one.
  virtual RealWorld& real_world() = 0;

  /// Runs a task on that executor until it ends.
  template <class T>
  T await(Task<T> task) {
    const auto result = std::make_shared<std::optional<T>>();
    executor().spawn(keep(std::move(task), result));
    run_while([&result] { return !result->has_value(); });
    return std::move(**result);
  }

 private:
  template <class T>
  static Task<> keep(Task<T> task, std::shared_ptr<std::optional<T>> result) {
    result->emplace(co_await task);
  }

  virtual void run_while(const std::function<bool()>& pending) = 0;
};

}  // namespace fauxlet::sim
