#pragma once

#include <optional>
#include <vector>

#include "reports/causes.hpp"
#include "sim/chaos/places.hpp"
#include "sim/chaos/trial.hpp"

namespace fauxlet::sim {

/// Plays a scenario as it stands and, if that passes, again with faults chosen by the seed. The second run must keep
/// the invariants and end as the first did.
reports::RunRecord play_with_chaos(const Scenario& scenario, const std::vector<System>& systems,
                                   const FaultOptions& options, KnownCauses& known);

/// Plays the runs of `--every-fault`. It remembers the runs without faults of the last scenario and seed that it was
/// given, so each process of a sweep has one.
class EveryFault {
 public:
  struct Listing {
    reports::RunRecord plain_run;
    std::vector<FaultPlace> places;
  };

  /// The systems, and each scenario that it is given, must outlive it.
  explicit EveryFault(const std::vector<System>& systems) : systems_(systems) {}

  /// Plays the scenario as it stands. There are no places if that fails, or if the scenario takes no faults.
  Listing list_places(const Scenario& scenario, const FaultOptions& options);
  /// Plays the fault up to the end of its phase, and if that passes, to the end of the scenario.
  /// It says in `places` what that has covered.
  reports::RunRecord try_place(const Scenario& scenario, const FaultPlace& place, const FaultOptions& options,
                               reports::FaultPlaces& places);

 private:
  Trial& trial_of(const Scenario& scenario, const FaultOptions& options);

  const std::vector<System>& systems_;
  const Scenario* scenario_ = nullptr;
  std::optional<Trial> trial_;
  KnownCauses known_;
};

}  // namespace fauxlet::sim
