#include "sim/run/clock_holds.hpp"

#include <algorithm>
#include <functional>

#include "reports/console.hpp"
#include "sim/live/real_world.hpp"
#include "sim/run/runner.hpp"

namespace fauxlet::sim {
namespace {

constexpr Duration kShortestHoldShown = 100ms;
constexpr std::size_t kMostHoldsShown = 5;

}  // namespace

void record_clock(Runner& runner, reports::RunRecord& record) {
  RealWorld& real_world = runner.real_world();
  const World& world = runner.cluster().world();
  record.on_wall_clock = !real_world.pace().skips();
  if (const std::string& refusal = real_world.clock_refusal(); !refusal.empty())
    record.holds.push_back({"this machine does not allow the virtual clock: " + refusal, 0s, world.elapsed()});
  for (const auto& [reason, span] : real_world.pace().holds()) {
    const auto [start, length] = span;
    if (length >= kShortestHoldShown) record.holds.push_back({reason, start - world.began(), length});
  }
  std::ranges::stable_sort(record.holds, std::greater<>(), &reports::ClockHold::length);
  record.holds.resize(std::min(record.holds.size(), kMostHoldsShown));
}

void mark_holds(const std::vector<reports::ClockHold>& holds, reports::Timeline& timeline) {
  for (const reports::ClockHold& hold : holds) {
    const auto place = std::ranges::upper_bound(timeline.moments, hold.started, {}, &reports::Moment::time);
    timeline.moments.insert(place, {hold.started, "clock", "clock", reports::to_text(hold)});
  }
}

}  // namespace fauxlet::sim
