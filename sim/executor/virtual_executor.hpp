#pragma once

#include <functional>
#include <string>
#include <vector>

#include "fauxlet/core/executor.hpp"
#include "fauxlet/core/task_scope.hpp"

namespace fauxlet::sim {

class Loop;

/// The executor of one life of one component. It outlives that life, doing nothing, so that a reference to it
/// never dangles.
class VirtualExecutor final : public Executor {
 public:
  /// Any may be empty. Without `on_exception`, an exception leaves the loop.
  struct Hooks {
    std::function<void(const std::string& line)> on_log;
    std::function<void(const Probe&)> on_probe;
    std::function<void(const std::string& what)> on_exception;
  };

  VirtualExecutor(Loop& loop, std::string name, Random random, Hooks hooks);

  Time now() const override;
  Random& random() override { return random_; }
  void post(Callback callback) override;
  Timer after(Duration delay, Wait why, Callback callback) override;
  void spawn(Task<> task) override;
  void log(std::string line) override;
  void reach(const Probe& probe) override;

  const std::string& name() const { return name_; }
  /// A timer that cannot be cancelled, and costs less.
  void deliver(Duration delay, Wait why, Callback callback);
  /// Like `spawn`, but within this turn.
  void run_now(Task<> task);

  /// Nothing of this component runs after the present turn, and its frames are then destroyed.
  void crash();
  bool crashed() const { return crashed_; }

 private:
  friend class Loop;

  bool has_queued() const { return next_queued_ < queued_.size(); }
  Callback take_queued();
  void take_turn(const Callback& callback);
  void fail(std::exception_ptr exception);
  /// Destroys the frames after a crash.
  void sweep();

  Loop& loop_;
  std::string name_;
  Random random_;
  Hooks hooks_;
  std::vector<Callback> queued_;
  std::size_t next_queued_ = 0;
  bool crashed_ = false;
  TaskScope tasks_;
};

}  // namespace fauxlet::sim
