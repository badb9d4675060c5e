#include <algorithm>
#include <functional>

#include "sim/executor/loop.hpp"

namespace fauxlet::sim {
namespace {

/// While nothing else is to be done, simulated work passes this many times faster than the clock.
constexpr int kWorkSpeedUp = 100;
/// The outside is heard after each round of timers, but no more often than the first and no less than the second.
constexpr Duration kShortestRound = 200us;
constexpr Duration kLongestRound = 20ms;
constexpr Duration kLongestSleep = 1h;

Duration steady_now() { return std::chrono::steady_clock::now().time_since_epoch(); }

}  // namespace

void Loop::follow_wall_clock(Listener listen) {
  listen_ = std::move(listen);
  began_ = now_ = listened_ = std::chrono::system_clock::now();
  steady_origin_ = began_ - steady_now();
}

Time Loop::wall_time() const { return steady_origin_ + steady_now(); }

bool Loop::step_live(Time limit) {
  now_ = wall_time();
  if (now_ >= limit) return false;

  Heap* heap = runnable_.empty() ? earliest_heap() : nullptr;
  const Time due = !runnable_.empty() ? listened_ : heap != nullptr ? due_time(*heap) : Time::max();
  if (due > now_) {
    sleep_until(std::min(due, limit));
  } else if (now_ - listened_ >= (due > listened_ ? kShortestRound : kLongestRound)) {
    hear_outside(0s);
  } else if (heap != nullptr) {
    fire(*heap);
  } else {
    run_queued();
  }
  return true;
}

void Loop::sleep_until(Time time) {
  const Time start = now_;
  Heap& work = heap_of(Wait::Work);
  const Duration longest = std::min(time - start, kLongestSleep);
  if (!has_live_alarm(work)) return hear_outside(longest);

  const Duration work_left = due_time(work) - start;
  hear_outside(std::min(longest, work_left / kWorkSpeedUp + 1us));
  work_lead_ += std::min(work_left, (now_ - start) * (kWorkSpeedUp - 1));
}

void Loop::hear_outside(Duration longest) {
  drop_cancelled_alarms();
  listen_(longest);
  listened_ = now_ = wall_time();
  sweep();
  if (unhandled_) std::rethrow_exception(std::exchange(unhandled_, nullptr));
}

// Behind an earlier timer they would stay until their own time, which on the wall clock may be hours.
void Loop::drop_cancelled_alarms() {
  if (alarms_.size() - free_alarms_.size() < alarms_at_next_drop_) return;
  std::vector<Alarm> dropped;
  for (Heap& heap : heaps_) {
    std::erase_if(heap, [&](const Due& due) {
      if (alarms_[due.alarm].live()) return false;
      dropped.push_back(std::move(alarms_[due.alarm]));
      free_alarms_.push_back(due.alarm);
      return true;
    });
    std::make_heap(heap.begin(), heap.end(), std::greater<>());
  }
  alarms_at_next_drop_ = 2 * (alarms_.size() - free_alarms_.size()) + 1024;
}

}  // namespace fauxlet::sim
