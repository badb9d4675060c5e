#include "sim/clock/virtual_pace.hpp"

#include <algorithm>

#include "sim/executor/loop.hpp"

namespace fauxlet::sim {
namespace {

/// While programs work, the reactor is heard this often in real time.
constexpr Duration kPatience = 2ms;
constexpr Duration kLongJump = 2ms;
/// A program's timer counts as Work if it ends this soon after the last thing that any program did.
constexpr Duration kWorkTime = 1s;
/// A program that has ticked this long to no effect is woken less often, but always in time to keep a Lease.
constexpr Duration kExactTicking = 1min;
constexpr Duration kExactTickingInAHurry = 5s;
constexpr Duration kMostSlack = 2s;
/// An answer that is awaited may need several sleeps, so their slack is a small part of the time that it has left.
constexpr int kSlacksToDeadline = 16;
/// What a stall of this machine adds to the clock at most.
constexpr Duration kMostCredit = 20ms;

}  // namespace

VirtualPace::VirtualPace(wire::Reactor& reactor, std::unique_ptr<Programs> programs, Time start)
    : reactor_(reactor), programs_(std::move(programs)), now_(start) {
  reactor_.stop_clock();
  reactor_.set_supervisor(programs_.get());
}

VirtualPace::~VirtualPace() { reactor_.set_supervisor(nullptr); }

bool VirtualPace::step(Loop& loop, Time limit) {
  const bool still_asleep = std::exchange(still_asleep_, false);
  just_found_asleep_ = false;
  if (loop.take_turn_by(std::min(limit, now_))) {
    at_rest_ = !sleepless_.empty();
    return true;
  }

  const Duration gap = next_stop(loop, limit) - now_;
  const bool can_pay = !sleepless_.empty() && credit_ > 0s && gap <= credit_;
  const Programs::State state = still_asleep ? Programs::State{.asleep = true}
                                             : programs_->await_sleep(can_pay ? 0s : kPatience, gap >= kLongJump);
  // What a program sent before it fell asleep has arrived by now.
  const bool heard = reactor_.poll(0s);
  loop.tidy_up();
  const auto looked_before = std::exchange(looked_, std::chrono::steady_clock::now());
  const Duration real = looked_ - looked_before;

  if (state.end_of_spin) {
    advance(loop, std::min({*state.end_of_spin, limit, loop.next_due().value_or(limit)}));
    programs_->end_spin();
  }
  if (!state.asleep || heard) {
    if (state.overrun > 0s) sleepless_ = state.worker + " worked without a pause";
    at_rest_ = !sleepless_.empty();
    return sleepless_.empty() || follow_real_time(loop, limit, std::min(state.overrun, kMostCredit), sleepless_);
  }

  programs_->note_rest();
  sleepless_.clear();
  // Whoever waits for this moment gets to see it before time moves on.
  if (!std::exchange(at_rest_, true) && !loop.has_pending(Wait::Transit)) {
    just_found_asleep_ = state.hold.empty();
    return true;
  }

  const Time stop = next_stop(loop, limit);
  const std::string& reason = reason_to_hold(state);
  if (reason.empty() && stop != Time::max()) {
    credit_ = 0s;
    return move_to(loop, stop, limit);
  }
  if (stop - now_ > credit_ + real && reactor_.poll(std::min(stop - now_, kPatience))) {
    at_rest_ = false;
    return true;
  }
  return reason.empty() || follow_real_time(loop, limit, real, reason);
}

Programs::Slack VirtualPace::slack() {
  if (kept_busy() || !sleepless_.empty()) return {};
  const bool hurries = hurrying_ && hurrying_->active();
  const Duration most = hurries && !has_controllers_ ? Duration::max() : kMostSlack;
  return {.after = hurries ? kExactTickingInAHurry : kExactTicking,
          .most = std::min(most, reactor_.next_deadline().value_or(Duration::max()) / kSlacksToDeadline)};
}

Time VirtualPace::next_stop(Loop& loop, Time limit) {
  Time stop = std::min({limit, loop.next_due().value_or(limit), programs_->next_wake(slack())});
  if (const std::optional<Duration> timer = reactor_.next_timer()) stop = std::min(stop, now_ + *timer);
  return std::max(stop, now_);
}

const std::string& VirtualPace::reason_to_hold(const Programs::State& state) {
  std::erase_if(held_, [](const auto& hold) { return !hold.first.active(); });
  return held_.empty() ? state.hold : held_.front().second;
}

bool VirtualPace::follow_real_time(Loop& loop, Time limit, Duration earned, const std::string& reason) {
  credit_ = std::min(credit_ + earned, kMostCredit);
  const Duration length = std::min(credit_, next_stop(loop, limit) - now_);
  credit_ -= length;
  holds_.try_emplace(reason, now_, 0s).first->second.second += length;
  return move_to(loop, now_ + length, limit);
}

void VirtualPace::advance(Loop& loop, Time time) {
  if (time <= now_) return;
  reactor_.advance_clock(time - now_);
  programs_->set_clock(now_ = time);
  loop.skip_to(now_);
}

bool VirtualPace::move_to(Loop& loop, Time time, Time limit) {
  const Programs::Slack allowed = slack();
  const bool wakes = programs_->next_wake(allowed) <= time;
  advance(loop, time);
  if (wakes) programs_->wake(allowed);
  if (wakes || reactor_.next_timer() == Duration()) {
    at_rest_ = !sleepless_.empty();
    return now_ < limit || sleepless_.empty();
  }
  return now_ < limit || loop.next_due().value_or(Time::max()) <= limit;
}

bool VirtualPace::busy_with(Wait kind) {
  if (!at_rest_) return true;
  if (kind == Wait::Transit) return false;
  if (kept_busy()) return true;
  if (now_ >= work_horizon_) return false;
  return !sleepless_.empty() || !held_.empty() || next_timer() <= work_horizon_ ||
         reactor_.next_deadline().value_or(Duration::max()) <= work_horizon_ - now_;
}

std::optional<Time> VirtualPace::last_timer(Time horizon) const {
  const std::optional<Time> known = programs_->last_wake(horizon);
  return known && has_controllers_ ? horizon : known;
}

Subscription VirtualPace::hurry() {
  Subscription hurrying = Subscription::open();
  hurrying_ = hurrying.token();
  return hurrying;
}

void VirtualPace::note_reading() { work_horizon_ = now_ + kWorkTime; }

void VirtualPace::note_activity() {
  note_reading();
  programs_->note_effect();
}

Subscription VirtualPace::hold(const std::string& reason) {
  Subscription holding = Subscription::open();
  held_.emplace_back(holding.token(), reason);
  return holding;
}

}  // namespace fauxlet::sim
