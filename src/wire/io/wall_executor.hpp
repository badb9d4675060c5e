#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <exception>
#include <functional>
#include <optional>
#include <string>
#include <unordered_map>
#include <utility>

#include "fauxlet/core/executor.hpp"
#include "fauxlet/core/task_scope.hpp"
#include "src/wire/io/reactor.hpp"

namespace fauxlet::wire {

/// The executor of a real program. Its turns run inside the polls of its reactor, which must outlive it; an exception
/// stops it, and leaves through the poll.
class WallExecutor final : public Executor {
 public:
  using Log = std::function<void(const std::string& line)>;

  /// Without a log, lines are dropped.
  WallExecutor(Reactor& reactor, Log log);
  WallExecutor(const WallExecutor&) = delete;
  WallExecutor& operator=(const WallExecutor&) = delete;
  ~WallExecutor() override { shut_down(); }

  Time now() const override;
  Random& random() override { return random_; }
  void post(Callback callback) override;
  Timer after(Duration delay, Wait why, Callback callback) override;
  void spawn(Task<> task) override { tasks_.spawn(std::move(task)); }
  void log(std::string line) override;
  void reach(const Probe& /*probe*/) override {}

  /// Nothing runs after the present turn.
  void stop() { stopped_ = true; }
  bool stopped() const { return stopped_; }
  /// Stops, and destroys the frames of its tasks. Never call it in a turn.
  void shut_down();

  /// Polls the reactor until the task ends, and shuts down, since what the task spawned may refer to its frame.
  /// Nothing if it was stopped first.
  template <class T>
  std::optional<T> run_to_end(Task<T> task) {
    std::optional<T> result;
    spawn(keep_result(std::move(task), result));
    poll_until_stopped();
    return result;
  }

 private:
  struct Alarm {
    Subscription::Token token;
    Handle wait;
  };

  template <class T>
  Task<> keep_result(Task<T> task, std::optional<T>& result) {
    result.emplace(co_await task);
    stop();
  }

  void poll_until_stopped();
  void schedule();
  void take_turns();
  void take_turn(const Callback& callback);

  Reactor& reactor_;
  Log log_;
  Random random_;
  std::deque<Callback> queued_;
  std::unordered_map<std::uint64_t, Alarm> alarms_;
  std::uint64_t last_alarm_ = 0;
  std::size_t alarms_at_next_sweep_ = 0;
  std::exception_ptr escaped_;
  bool scheduled_ = false;
  bool stopped_ = false;
  TaskScope tasks_{*this, [this](std::exception_ptr exception) { escaped_ = std::move(exception); }};
  Subscription alive_ = Subscription::open();
};

}  // namespace fauxlet::wire
