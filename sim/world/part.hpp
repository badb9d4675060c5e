#pragma once

#include <functional>
#include <memory>
#include <utility>

#include "fauxlet/core/executor.hpp"

namespace fauxlet::sim {

/// Something that steps can stop and start. Doing either twice changes nothing.
class Part {
 public:
  /// Starts a life, which lasts as long as the result is kept.
  using Launcher = std::function<std::shared_ptr<void>()>;

  explicit Part(Launcher launcher) : launcher_(std::move(launcher)) {}

  bool running() const { return life_ != nullptr; }
  /// Running, or about to be started again after a crash.
  bool wanted() const { return running() || revival_.active(); }

  void start() {
    revival_.cancel();
    if (!running()) life_ = launcher_();
  }

  void stop() {
    revival_.cancel();
    life_.reset();
  }

  /// Stops it, and has it started again soon, as a supervisor would.
  void crash(Executor& supervisor) {
    stop();
    revival_ = supervisor.after(1s, Wait::Work, [this] { start(); });
  }

 private:
  Launcher launcher_;
  std::shared_ptr<void> life_;
  Timer revival_;
};

}  // namespace fauxlet::sim
