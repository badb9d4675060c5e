#include "sim/invariants/monitor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "sim/world/cluster.hpp"

namespace fauxlet::sim {
namespace {

constexpr std::array kInvariants = {&kReservedBeforePrepare, &kExclusiveDevices, &kExclusiveCpus,
                                    &kOneDaemonPerNode,      &kHostPorts,        &kNoLeaks};
constexpr std::array kFindings = {&kDeviceNotInjected, &kUndeclaredHostPort, &kNotModelled};
/// More of one kind would say nothing new.
constexpr std::ptrdiff_t kMostFindingsOfAKind = 20;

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
  if (const auto spent = convergence_.check(loop, quiet && !loop.busy_with(Wait::Work)))
    break_invariant(kConverges, *spent);
}

void Monitor::on_settled(Cluster& cluster) {
  for (const auto& checker : checkers_) checker->on_settled(cluster);
}

void Monitor::break_invariant(std::string_view name, const std::string& message) {
  broken_.insert(name);
  if (breach_ || std::ranges::find(tolerated_, name) != tolerated_.end()) return;
  breach_ = {.code = std::string(name), .message = fmt::format("the invariant {} is broken: {}", name, message)};
}

void Monitor::add_finding(std::string_view name, std::string message) {
  reports::Finding finding{std::string(name), std::move(message)};
  if (std::ranges::count(findings_, name, &reports::Finding::code) >= kMostFindingsOfAKind) return;
  if (std::ranges::find(findings_, finding) == findings_.end()) findings_.push_back(std::move(finding));
}

}  // namespace fauxlet::sim
