#include "src/wire/io/wall_executor.hpp"

#include <random>

namespace fauxlet::wire {

namespace {

/// Turns in one poll, so that busy tasks do not starve timers and sockets.
constexpr int kTurnsInAPoll = 256;

std::uint64_t fresh_seed() {
  std::random_device source;
  return std::uniform_int_distribution<std::uint64_t>()(source);
}

}  // namespace

WallExecutor::WallExecutor(Reactor& reactor, Log log)
    : reactor_(reactor), log_(std::move(log)), random_(fresh_seed()) {}

Time WallExecutor::now() const { return std::chrono::system_clock::now(); }

void WallExecutor::post(Callback callback) {
  if (stopped_) return;
  queued_.push_back(std::move(callback));
  schedule();
}

Timer WallExecutor::after(Duration delay, Wait /*why*/, Callback callback) {
  Timer timer = Timer::open();
  if (stopped_) return timer;
  // Cancelling only clears a flag, so a cancelled alarm would stay until its time.
  if (alarms_.size() >= alarms_at_next_sweep_) {
    std::erase_if(alarms_, [](const auto& entry) { return !entry.second.token.active(); });
    alarms_at_next_sweep_ = (2 * alarms_.size()) + 64;
  }
  const std::uint64_t id = ++last_alarm_;
  Handle wait = reactor_.after(delay, [this, id, token = timer.token(), callback = std::move(callback)] {
    alarms_.erase(id);
    if (!token.active()) return;
    token.finish();
    take_turn(callback);
  });
  alarms_.emplace(id, Alarm{timer.token(), std::move(wait)});
  return timer;
}

void WallExecutor::log(std::string line) {
  if (log_) log_(line);
}

void WallExecutor::shut_down() {
  stop();
  tasks_.cancel();
  queued_.clear();
  alarms_.clear();
}

void WallExecutor::poll_until_stopped() {
  try {
    while (!stopped_) reactor_.poll(1h);
  } catch (...) {
    shut_down();
    throw;
  }
  shut_down();
}

void WallExecutor::schedule() {
  if (std::exchange(scheduled_, true)) return;
  reactor_.post([this, alive = alive_.token()] {
    if (alive.active()) take_turns();
  });
}

void WallExecutor::take_turns() {
  for (int turns = 0; turns < kTurnsInAPoll && !queued_.empty() && !stopped_; ++turns) {
    const Callback callback = std::move(queued_.front());
    queued_.pop_front();
    take_turn(callback);
  }
  scheduled_ = false;
  if (!queued_.empty() && !stopped_) schedule();
}

void WallExecutor::take_turn(const Callback& callback) {
  if (stopped_) return;
  try {
    callback();
  } catch (...) {
    escaped_ = std::current_exception();
  }
  if (!escaped_) return;
  stop();
  std::rethrow_exception(std::exchange(escaped_, nullptr));
}

}  // namespace fauxlet::wire
