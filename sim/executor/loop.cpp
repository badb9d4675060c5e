#include "sim/executor/loop.hpp"

#include <algorithm>
#include <functional>
#include <span>
#include <utility>

namespace fauxlet::sim {

bool Pace::step(Loop& loop, Time limit) { return loop.take_turn_by(limit); }

Loop::Loop(std::uint64_t seed) : seed_(seed), order_(seed, "turns") {}

VirtualExecutor& Loop::start(const std::string& name, VirtualExecutor::Hooks hooks) {
  const Random stream(seed_, name + "#" + std::to_string(lives_[name]++));
  return executors_.emplace_back(*this, name, stream, std::move(hooks));
}

void Loop::follow(Pace& pace) {
  pace_ = &pace;
  began_ = now_ = pace.now(now_);
}

void Loop::shut_down() {
  runnable_.clear();
  for (VirtualExecutor& executor : executors_) executor.crash();
  sweep();
  for (Heap& heap : heaps_) heap.clear();
  free_alarms_.clear();
  std::exchange(alarms_, {});
}

void Loop::set_alarm(VirtualExecutor& executor, Duration delay, Wait why, std::optional<Subscription::Token> token,
                     Callback callback) {
  if (executor.crashed()) return;
  if (free_alarms_.empty()) {
    free_alarms_.push_back(alarms_.size());
    alarms_.emplace_back();
  }
  const std::size_t slot = free_alarms_.back();
  free_alarms_.pop_back();
  alarms_[slot] = {&executor, std::move(token), std::move(callback), why == Wait::Retry && delay >= 1s};

  delay = pace_->length_of(delay, why);
  const Time start = now() + (why == Wait::Work ? work_lead_ : Duration());
  Heap& heap = heap_of(why);
  heap.push_back({start + std::clamp(delay, Duration(), Time::max() - start), next_sequence_++, slot});
  std::push_heap(heap.begin(), heap.end(), std::greater<>());
}

Loop::Alarm Loop::pop_alarm(Heap& heap) {
  std::pop_heap(heap.begin(), heap.end(), std::greater<>());
  const std::size_t slot = heap.back().alarm;
  heap.pop_back();
  free_alarms_.push_back(slot);
  return std::move(alarms_[slot]);
}

bool Loop::has_live_alarm(Heap& heap) {
  while (!heap.empty() && !alarms_[heap.front().alarm].live()) pop_alarm(heap);
  return !heap.empty();
}

Loop::Heap* Loop::earliest_heap() {
  Heap* earliest = nullptr;
  Due first;
  for (Heap& heap : heaps_) {
    if (!has_live_alarm(heap)) continue;
    const Due due{due_time(heap), heap.front().sequence};
    if (earliest != nullptr && due > first) continue;
    earliest = &heap;
    first = due;
  }
  return earliest;
}

Time Loop::due_time(const Heap& heap) const {
  return heap.front().time - (&heap == &heap_of(Wait::Work) ? work_lead_ : Duration());
}

bool Loop::take_turn_by(Time limit) {
  sweep();
  if (!runnable_.empty()) {
    run_queued();
    return true;
  }

  Heap* heap = earliest_heap();
  if (heap == nullptr || due_time(*heap) > limit) return false;
  skip_to(due_time(*heap));
  fire(*heap);
  return true;
}

void Loop::run_queued() {
  const std::size_t chosen = runnable_.size() == 1 ? 0 : order_.below(runnable_.size());
  VirtualExecutor& executor = *runnable_[chosen];
  const Callback callback = executor.take_queued();
  if (!executor.has_queued()) {
    runnable_[chosen] = runnable_.back();
    runnable_.pop_back();
  }
  take_turn(executor, callback);
}

void Loop::fire(Heap& heap) {
  const Alarm alarm = pop_alarm(heap);
  if (alarm.token) alarm.token->finish();
  if (alarm.long_retry) ++long_retries_;
  take_turn(*alarm.executor, alarm.callback);
}

void Loop::take_turn(VirtualExecutor& executor, const Callback& callback) {
  ++turns_;
  current_ = &executor;
  executor.take_turn(callback);
  current_ = nullptr;
  sweep();
  if (unhandled_) std::rethrow_exception(std::exchange(unhandled_, nullptr));
}

void Loop::sweep() {
  // A destroyed frame may own further components, which then join the list.
  while (!unswept_.empty()) {
    VirtualExecutor* executor = unswept_.back();
    unswept_.pop_back();
    executor->sweep();
  }
}

void Loop::run_for(Duration length) {
  const Time end = now() + length;
  while (step(end)) {
  }
  skip_to(end);
}

void Loop::skip_to(Time time) { now_ = std::max(now_, time); }

bool Loop::has_pending(Wait kind) {
  sweep();
  const auto heaps = std::span(heaps_).first(static_cast<std::size_t>(kind) + 1);
  return !runnable_.empty() || std::ranges::any_of(heaps, [this](Heap& heap) { return has_live_alarm(heap); });
}

std::optional<Time> Loop::next_due() {
  sweep();
  if (!runnable_.empty()) return now_;
  const Heap* heap = earliest_heap();
  if (heap == nullptr) return std::nullopt;
  return due_time(*heap);
}

std::optional<Time> Loop::next_work() {
  Heap& work = heap_of(Wait::Work);
  return has_live_alarm(work) ? std::optional(due_time(work)) : std::nullopt;
}

void Loop::tidy_up() {
  drop_cancelled_alarms();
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

std::optional<Time> Loop::last_due(Time horizon, Wait kind) const {
  std::optional<Time> last;
  for (const Heap& heap : std::span(heaps_).first(static_cast<std::size_t>(kind) + 1)) {
    for (const Due& due : heap) {
      if (due.time <= horizon && alarms_[due.alarm].live()) last = std::max(last.value_or(due.time), due.time);
    }
  }
  return last;
}

}  // namespace fauxlet::sim
