#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "sim/chaos/survey.hpp"

namespace fauxlet::sim {

/// One fault that is added to a scenario.
struct Injection {
  /// The index of the step that it comes before; the number of steps for "after the last".
  std::size_t before = 0;
  /// A `fault` or `crash` step, and perhaps a `crash` that brings the fault about.
  std::vector<Json> steps;

  const Json& fault() const { return steps.front()["fault"]; }
  /// True if this entry of a trace tells that it has struck.
  bool is_told_by(const FaultStruck& struck) const;
  /// "before step 2: fault: {…}"
  std::string text(const Scenario& scenario) const;
};

/// Makes the injections that strike where a survey has seen something happen. An effect is a map of the keys that a
/// `fault` step has for it.
class Injector {
 public:
  /// Both must outlive it.
  Injector(const Scenario& scenario, const Survey& survey) : scenario_(scenario), survey_(survey) {}

  /// The request and the call must be the survey's own.
  Injection at(const Survey::Request& request, Json effect) const;
  Injection at(const Survey::Call& call, Json effect) const;
  Injection at_watch(std::size_t phase, const std::string& component, const std::string& resource, Json effect) const;
  static Injection crash(std::size_t before, const std::string& component);
  /// A crash at the end of the phase, after which the component's view lacks the resource's last changes for a while.
  Injection restart_behind(std::size_t phase, const std::string& component, const std::string& resource,
                           std::size_t changes) const;

  // Faults that Kubernetes itself does not recover from are left out.
  bool may_crash(const std::string& component) const;
  bool may_reboot() const;
  /// Scripted plugins stand for the world around the code under test, and do not try a request again.
  bool retries(const std::string& component) const;
  /// True if the scenario has faults of this kind itself, so that one would hide or clear the other.
  bool meddles(const Injection& injection) const;

 private:
  Injection in_phase(std::size_t phase, Json fault, std::size_t after) const;

  const Scenario& scenario_;
  const Survey& survey_;
};

/// The keys under which a `fault` step that is injected may name its subject.
inline constexpr std::string_view kSubjectKeys[] = {"driver", "api", "watch", "write"};

}  // namespace fauxlet::sim
