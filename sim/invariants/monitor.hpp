#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "reports/run_record.hpp"
#include "sim/findings/allowances.hpp"
#include "sim/invariants/checker.hpp"
#include "sim/invariants/convergence.hpp"

namespace fauxlet::sim {

class World;

std::vector<std::string> invariant_names();

/// Checks every invariant of one run.
class Monitor {
 public:
  /// The scenario breaks these invariants on purpose.
  Monitor(Trace& trace, std::vector<Allowance> tolerated);
  Monitor(const Monitor&) = delete;
  Monitor& operator=(const Monitor&) = delete;
  ~Monitor() = default;

  /// Call it after each turn, and after time has passed without one.
  void after_turn(Cluster& cluster);
  /// Call it when the cluster has had the time to settle.
  void on_settled(Cluster& cluster);
  /// Call it when settling gives up; it breaks `converges` if programs have kept writing for this long.
  void on_restless(Cluster& cluster, Duration length);
  /// Tells whether `on_settled` would find no breach now.
  bool could_settle(Cluster& cluster);
  /// From now on each new breach is told to the listener, and not kept.
  void tell(std::function<void(const std::string& breach)> listener) { listener_ = std::move(listener); }

  /// The name must last.
  void break_invariant(std::string_view name, const std::string& message);

  /// Gives the first breach of an invariant that is not tolerated. It has no place.
  const std::optional<reports::Failure>& breach() const { return breach_; }
  bool broken(std::string_view invariant) const { return broken_.contains(invariant); }
  std::uint64_t progress() const { return convergence_.progress(); }

 private:
  /// How far the cluster has been judged since it last changed.
  enum class Judged : std::uint8_t { Not, AtRest, Settled };

  void judge_if_at_rest(Cluster& cluster);
  void renew_for_outside_causes(World& world);

  std::vector<Allowance> tolerated_;
  std::vector<std::unique_ptr<Checker>> checkers_;
  Convergence convergence_;
  std::set<std::string_view> broken_;
  std::optional<reports::Failure> breach_;
  std::function<void(const std::string&)> listener_;
  /// This is set while `could_settle` asks.
  std::optional<bool> trial_passed_;
  std::set<std::string> told_;
  std::uint64_t outside_causes_ = 0;
  /// This is the trace's time of the latest change, fault, or start or end of a component.
  Duration changed_{};
  Judged judged_ = Judged::Not;
  Subscription observation_;
};

}  // namespace fauxlet::sim
