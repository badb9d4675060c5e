#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "reports/run_record.hpp"
#include "sim/invariants/checker.hpp"
#include "sim/invariants/convergence.hpp"

namespace fauxlet::sim {

class World;

std::vector<std::string> invariant_names();

/// Checks every invariant, and collects the findings, of one run.
class Monitor {
 public:
  /// `tolerated` are the invariants that the scenario breaks on purpose.
  Monitor(Trace& trace, std::vector<std::string> tolerated);
  Monitor(const Monitor&) = delete;
  Monitor& operator=(const Monitor&) = delete;
  ~Monitor() = default;

  void after_turn(Cluster& cluster);
  void on_settled(Cluster& cluster);
  /// Whether `on_settled` would find no breach now.
  bool could_settle(Cluster& cluster);
  /// From now on each new breach and finding is told to `listener`, and not kept.
  void tell(std::function<void(const reports::Finding& what, bool breach)> listener) {
    listener_ = std::move(listener);
  }

  /// The name must last.
  void break_invariant(std::string_view name, const std::string& message);

  /// The first breach of an invariant that is not tolerated. It has no place.
  const std::optional<reports::Failure>& breach() const { return breach_; }
  bool broken(std::string_view invariant) const { return broken_.contains(invariant); }
  const std::vector<reports::Finding>& findings() const { return findings_; }
  std::uint64_t progress() const { return convergence_.progress(); }

 private:
  void tell_once(const reports::Finding& what, bool breach);
  void renew_for_outside_causes(World& world);
  void add_finding(std::string_view name, std::string message);

  std::vector<std::string> tolerated_;
  std::vector<std::unique_ptr<Checker>> checkers_;
  Convergence convergence_;
  std::set<std::string_view> broken_;
  std::optional<reports::Failure> breach_;
  std::vector<reports::Finding> findings_;
  std::function<void(const reports::Finding&, bool)> listener_;
  /// Set while `could_settle` asks.
  std::optional<bool> trial_passed_;
  std::set<std::string> told_;
  std::uint64_t outside_causes_ = 0;
  Subscription observation_;
};

}  // namespace fauxlet::sim
