#include "sim/clock/wall_pace.hpp"

#include <algorithm>
#include <chrono>

#include "sim/executor/loop.hpp"

namespace fauxlet::sim {
namespace {

/// While nothing else is to be done, simulated work passes this many times faster than the clock.
constexpr int kWorkSpeedUp = 100;
/// The outside is heard after each round of timers, but no more often than the first and no less than the second.
constexpr Duration kShortestRound = 200us;
constexpr Duration kLongestRound = 20ms;
/// A file or a signal handler's flag can change without waking the loop.
constexpr Duration kLongestSleep = 100ms;
/// This is longer than a program on a busy machine takes from one answer to its next request.
constexpr Duration kSilence = 250ms;

}  // namespace

WallPace::WallPace(wire::Reactor& reactor)
    : reactor_(reactor), steady_origin_(std::chrono::system_clock::now() - reactor.now()), listened_(wall_time()) {}

Time WallPace::wall_time() const { return steady_origin_ + reactor_.now(); }

Time WallPace::now(Time /*of_last_turn*/) const { return wall_time(); }

bool WallPace::step(Loop& loop, Time limit) {
  const Time now = wall_time();
  loop.skip_to(now);
  if (now >= limit) return false;

  const Time due = loop.has_runnable() ? listened_ : loop.next_due().value_or(Time::max());
  if (due > now) {
    sleep(loop, now, std::min({due, limit, quiet_from_ > now ? quiet_from_ : Time::max()}));
  } else if (now - listened_ >= (due > listened_ ? kShortestRound : kLongestRound)) {
    listen(loop, 0s);
  } else {
    loop.take_turn_by(now);
  }
  return true;
}

void WallPace::sleep(Loop& loop, Time from, Time until) {
  const Duration longest = std::min(until - from, kLongestSleep);
  const std::optional<Time> work = loop.next_work();
  if (!work) return listen(loop, longest);

  listen(loop, std::min(longest, (*work - from) / kWorkSpeedUp + 1us));
  loop.shorten_work(std::min(*work - from, (listened_ - from) * (kWorkSpeedUp - 1)));
}

void WallPace::listen(Loop& loop, Duration longest) {
  reactor_.poll(longest);
  listened_ = wall_time();
  loop.skip_to(listened_);
  loop.tidy_up();
}

bool WallPace::busy_with(Wait kind) { return kind != Wait::Transit && (kept_busy() || wall_time() < quiet_from_); }

void WallPace::note_activity() { quiet_from_ = wall_time() + kSilence; }

}  // namespace fauxlet::sim
