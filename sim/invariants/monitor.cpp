#include "sim/invariants/monitor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "sim/world/cluster.hpp"

namespace fauxlet::sim {
namespace {

constexpr std::array kInvariants = {&kReservedBeforePrepare, &kExclusiveDevices, &kExclusiveCpus,
                                    &kOneDaemonPerNode,      &kHostPorts,        &kNoLeaks,
                                    &kStagedBeforePublish,   &kOneNodePerVolume, &kNoLeakedVolumes};
/// A kubelet looks for what it has missed once a minute, so a cluster that has not changed for this long is through.
constexpr Duration kLongestPoll = 90s;
constexpr std::size_t kMostToldRemembered = 1000;

}  // namespace

std::vector<std::string> invariant_names() {
  std::vector<std::string> names{std::string(kConverges)};
  for (const CheckerType* type : kInvariants) names.emplace_back(type->name);
  return names;
}

Monitor::Monitor(Trace& trace, std::vector<Allowance> tolerated) : tolerated_(std::move(tolerated)) {
  for (const CheckerType* type : kInvariants) {
    checkers_.push_back(type->make([this, type](const std::string& message) { break_invariant(type->name, message); }));
  }
  observation_ = trace.observe([this](const TraceEntry& entry) {
    const std::uint64_t before = progress();
    convergence_.observe(entry);
    if (progress() != before || entry.as<FaultStruck>() != nullptr || entry.as<ComponentStarted>() != nullptr) {
      changed_ = entry.time;
      judged_ = Judged::Not;
    }
    for (const auto& checker : checkers_) checker->observe(entry);
  });
}

void Monitor::after_turn(Cluster& cluster) {
  Loop& loop = cluster.world().loop();
  const bool quiet = !loop.busy_with(Wait::Transit);
  if (quiet) {
    for (const auto& checker : checkers_) checker->on_quiet(cluster);
  }
  const bool resting = quiet && !loop.busy_with(Wait::Work);
  if (resting && judged_ != Judged::Settled) judge_if_at_rest(cluster);
  if (broken(kConverges)) return;
  const bool outside = cluster.world().exterior() != nullptr;
  if (outside) renew_for_outside_causes(cluster.world());
  std::optional<std::string> spent = convergence_.check(loop, resting);
  if (outside && !spent) spent = convergence_.check_repeats();
  if (spent) break_invariant(kConverges, *spent);
}

void Monitor::judge_if_at_rest(Cluster& cluster) {
  World& world = cluster.world();
  const Duration unchanged = world.elapsed() - changed_;
  // A program's own timers cannot be told from its polls.
  const bool only_polls = !world.loop().busy_with(Wait::Retry);
  const Pace& pace = world.loop().pace();
  const bool at_rest = (only_polls && pace.skips() && pace.next_timer() == Time::max()) || unchanged >= kLongestPoll;
  const bool settled =
      unchanged >= (only_polls ? kLongestPoll : kLongestBackOff) && !world.loop().busy_with(Wait::Deadline);
  // What is stopped or held up by a fault may mend things once it is back.
  if (!at_rest || (judged_ == Judged::AtRest && !settled) || !cluster.healthy()) return;
  judged_ = settled ? Judged::Settled : Judged::AtRest;
  if (settled) return on_settled(cluster);
  for (const auto& checker : checkers_) checker->on_rest(cluster);
}

void Monitor::on_restless(Cluster& cluster, Duration length) {
  if (const auto loop = convergence_.check_restless(cluster.world().elapsed() - length))
    break_invariant(kConverges, *loop);
}

// While serving, each minute counts as one too, or a program's heartbeat would spend the budget in the end.
void Monitor::renew_for_outside_causes(World& world) {
  const std::uint64_t causes =
      world.exterior()->requests_from_users() + (listener_ ? static_cast<std::uint64_t>(world.elapsed() / 1min) : 0);
  if (std::exchange(outside_causes_, causes) != causes) convergence_.renew();
}

bool Monitor::could_settle(Cluster& cluster) {
  trial_passed_ = true;
  on_settled(cluster);
  return std::exchange(trial_passed_, std::nullopt).value_or(true);
}

void Monitor::on_settled(Cluster& cluster) {
  for (const auto& checker : checkers_) {
    checker->on_rest(cluster);
    checker->on_settled(cluster);
  }
}

void Monitor::break_invariant(std::string_view name, const std::string& message) {
  const bool tolerated = is_allowed(tolerated_, name, message);
  if (trial_passed_) {
    if (!tolerated) trial_passed_ = false;
    return;
  }
  broken_.insert(name);
  if (breach_ || tolerated) return;
  std::string sentence = fmt::format("the invariant {} is broken: {}", name, message);
  if (listener_) {
    if (told_.size() >= kMostToldRemembered) told_.clear();
    if (told_.insert(sentence).second) listener_(sentence);
    return;
  }
  breach_ = {.code = std::string(name), .message = std::move(sentence)};
  if (name == kConverges) breach_->details = {how_to_allow({std::string(name)})};
}

}  // namespace fauxlet::sim
