#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <exception>
#include <functional>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

#include "sim/executor/pace.hpp"
#include "sim/executor/virtual_executor.hpp"

namespace fauxlet::sim {

/// Runs many components on one thread. The seed decides who goes next, and a Pace how time passes when nobody can.
class Loop {
 public:
  /// 2026-01-01T00:00:00Z.
  static constexpr Time kEpoch{1'767'225'600s};

  explicit Loop(std::uint64_t seed = 0);
  Loop(const Loop&) = delete;
  Loop& operator=(const Loop&) = delete;
  ~Loop() { shut_down(); }

  /// Each life of each name has a random stream of its own.
  VirtualExecutor& start(const std::string& name, VirtualExecutor::Hooks hooks = {});
  /// Crashes every component and destroys all frames and timers.
  void shut_down();

  /// Call it before anything is started. The pace must outlive the loop's last step.
  void follow(Pace& pace);
  Pace& pace() { return *pace_; }

  Time now() const { return current_ == nullptr ? pace_->now(now_) : now_; }
  Time began() const { return began_; }
  std::uint64_t turns() const { return turns_; }
  /// Whose turn it is; null between turns.
  const VirtualExecutor* current() const { return current_; }
  /// How many back-offs of a second or more have run out.
  std::uint64_t long_retries() const { return long_retries_; }

  /// Takes one turn, or waits a while for one. False if nothing is due by `limit`.
  bool step(Time limit = Time::max()) { return pace_->step(*this, limit); }
  /// Takes every turn that is due within `length`, and leaves the clock that much later.
  void run_for(Duration length);
  /// Moves the clock on, once `step(time)` has returned false.
  void skip_to(Time time);

  /// True if somebody is runnable, or a timer of this kind or a more urgent one is pending.
  bool has_pending(Wait kind);
  /// The same, or the like is under way outside. A cluster is at rest when it is not busy with Work.
  bool busy_with(Wait kind) { return has_pending(kind) || pace_->busy_with(kind); }
  /// When the next turn is due.
  std::optional<Time> next_due();
  /// When the last timer of this kind, or a more urgent one, that is due by `horizon` will fire.
  std::optional<Time> last_due(Time horizon, Wait kind = Wait::Periodic) const;

  /// These are for a Pace. The first fires the next timer if nobody is runnable, and is false if none is due by then.
  bool take_turn_by(Time limit);
  bool has_runnable() const { return !runnable_.empty(); }
  /// When the next timer for Work is due, and a way to bring all such timers forward.
  std::optional<Time> next_work();
  void shorten_work(Duration by) { work_lead_ += by; }
  /// Cleans up after handlers that ran between turns, and throws what one of them has left unhandled.
  void tidy_up();

  /// Runs a task on a component until it ends. Throws if it never can, or not within a day.
  template <class T>
  T run(VirtualExecutor& executor, Task<T> task) {
    std::optional<std::conditional_t<std::is_void_v<T>, bool, T>> result;
    executor.spawn(keep_result(std::move(task), result));
    const Time limit = now_ + 24h;
    while (!result) {
      if (step(limit)) continue;
      executor.crash();
      throw std::runtime_error("the task waits for something that does not happen");
    }
    if constexpr (!std::is_void_v<T>) return std::move(*result);
  }

 private:
  friend class VirtualExecutor;

  struct Alarm {
    VirtualExecutor* executor = nullptr;
    /// None if it cannot be cancelled.
    std::optional<Subscription::Token> token;
    Callback callback;
    bool long_retry = false;

    bool live() const { return !executor->crashed() && (!token || token->active()); }
  };

  /// A small heap entry that points at its alarm.
  struct Due {
    Time time;
    std::uint64_t sequence = 0;
    std::size_t alarm = 0;

    bool operator>(const Due& other) const {
      return time != other.time ? time > other.time : sequence > other.sequence;
    }
  };
  using Heap = std::vector<Due>;

  template <class T, class Kept>
  static Task<> keep_result(Task<T> task, std::optional<Kept>& result) {
    if constexpr (std::is_void_v<T>) {
      co_await task;
      result = true;
    } else {
      result.emplace(co_await task);
    }
  }

  void set_alarm(VirtualExecutor& executor, Duration delay, Wait why, std::optional<Subscription::Token> token,
                 Callback callback);
  Alarm pop_alarm(Heap& heap);
  bool has_live_alarm(Heap& heap);
  Heap* earliest_heap();
  Heap& heap_of(Wait kind) { return heaps_[static_cast<std::size_t>(kind)]; }
  const Heap& heap_of(Wait kind) const { return heaps_[static_cast<std::size_t>(kind)]; }
  Time due_time(const Heap& heap) const;
  void run_queued();
  void fire(Heap& heap);
  void take_turn(VirtualExecutor& executor, const Callback& callback);
  void sweep();
  void drop_cancelled_alarms();

  std::uint64_t seed_;
  Random order_;
  Time began_ = kEpoch;
  Time now_ = kEpoch;
  std::uint64_t turns_ = 0;
  std::uint64_t long_retries_ = 0;
  std::uint64_t next_sequence_ = 0;
  const VirtualExecutor* current_ = nullptr;
  std::exception_ptr unhandled_;

  std::deque<VirtualExecutor> executors_;
  std::map<std::string, std::uint64_t> lives_;
  std::vector<VirtualExecutor*> runnable_;
  std::vector<VirtualExecutor*> unswept_;

  /// One per kind of Wait.
  std::array<Heap, 5> heaps_;
  std::vector<Alarm> alarms_;
  std::vector<std::size_t> free_alarms_;

  Pace alone_;
  Pace* pace_ = &alone_;
  /// How far the clock of the Work timers has run ahead of the others.
  Duration work_lead_{};
  std::size_t alarms_at_next_drop_ = 0;
};

}  // namespace fauxlet::sim
