#include "sim/invariants/monitor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "sim/live/real_world.hpp"
#include "sim/world/cluster.hpp"

namespace fauxlet::sim {
namespace {

constexpr std::array kInvariants = {&kReservedBeforePrepare, &kExclusiveDevices, &kExclusiveCpus,
                                    &kOneDaemonPerNode,      &kHostPorts,        &kNoLeaks};
constexpr std::array kFindings = {&kDeviceNotInjected, &kUndeclaredHostPort, &kNotModelled};
/// More of one kind would say nothing new.
constexpr std::ptrdiff_t kMostFindingsOfAKind = 20;
constexpr std::size_t kMostToldRemembered = 1000;

}  // namespace

std::vector<std::string> invariant_names() {
  std::vector<std::string> names{std::string(kConverges)};
  for (const CheckerType* type : kInvariants) names.emplace_back(type->name);
  return names;
}

Monitor::Monitor(Trace& trace, std::vector<std::string> tolerated) : tolerated_(std::move(tolerated)) {
  for (const CheckerType* type : kInvariants) {
    checkers_.push_back(type->make([this, type](const std::string& message) { break_invariant(type->name, message); }));
  }
  for (const CheckerType* type : kFindings) {
    checkers_.push_back(type->make([this, type](std::string message) { add_finding(type->name, std::move(message)); }));
  }
  observation_ = trace.observe([this](const TraceEntry& entry) {
    convergence_.observe(entry);
    for (const auto& checker : checkers_) checker->observe(entry);
  });
}

void Monitor::after_turn(Cluster& cluster) {
  Loop& loop = cluster.world().loop();
  const bool quiet = !loop.busy_with(Wait::Transit);
  if (quiet) {
    for (const auto& checker : checkers_) checker->on_quiet(cluster);
  }
  if (broken(kConverges)) return;
  if (loop.live()) renew_for_outside_causes(cluster.world());
  if (const auto spent = convergence_.check(loop, quiet && !loop.busy_with(Wait::Work)))
    break_invariant(kConverges, *spent);
}

// Each minute counts as one too, or a program's heartbeat would spend the budget in the end.
void Monitor::renew_for_outside_causes(World& world) {
  const std::uint64_t causes =
      world.real_world()->requests_from_users() + static_cast<std::uint64_t>(world.elapsed() / 1min);
  if (std::exchange(outside_causes_, causes) != causes) convergence_.renew();
}

bool Monitor::could_settle(Cluster& cluster) {
  trial_passed_ = true;
  on_settled(cluster);
  return std::exchange(trial_passed_, std::nullopt).value_or(true);
}

void Monitor::on_settled(Cluster& cluster) {
  for (const auto& checker : checkers_) checker->on_settled(cluster);
}

void Monitor::break_invariant(std::string_view name, const std::string& message) {
  const bool tolerated = std::ranges::find(tolerated_, name) != tolerated_.end();
  if (trial_passed_) {
    if (!tolerated) trial_passed_ = false;
    return;
  }
  broken_.insert(name);
  if (breach_ || tolerated) return;
  std::string sentence = fmt::format("the invariant {} is broken: {}", name, message);
  if (listener_) return tell_once({std::string(name), std::move(sentence)}, true);
  breach_ = {.code = std::string(name), .message = std::move(sentence)};
}

void Monitor::tell_once(const reports::Finding& what, bool breach) {
  if (told_.size() >= kMostToldRemembered) told_.clear();
  if (told_.insert(what.message).second) listener_(what, breach);
}

void Monitor::add_finding(std::string_view name, std::string message) {
  reports::Finding finding{std::string(name), std::move(message)};
  if (trial_passed_) return;
  if (listener_) return tell_once(finding, false);
  if (std::ranges::count(findings_, name, &reports::Finding::code) >= kMostFindingsOfAKind) return;
  if (std::ranges::find(findings_, finding) == findings_.end()) findings_.push_back(std::move(finding));
}

}  // namespace fauxlet::sim
