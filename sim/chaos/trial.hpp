#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "sim/chaos/end_states.hpp"
#include "sim/chaos/plan.hpp"
#include "sim/run/play.hpp"
#include "sim/trace/secret_values.hpp"

namespace fauxlet::sim {

/// From the signs of each failure that has been looked into to its cause, so that none is shrunk twice.
using KnownCauses = std::map<std::string, std::string>;

/// How runs under faults are played and watched.
struct FaultOptions {
  /// Of a scenario that replays, the observer sees only the run whose record is given back. Of any other it sees every
  /// run that has faults, and the first.
  PlayOptions play;
  /// Called before each run that the observer sees; may be empty.
  std::function<void()> begin_observed_run;
};

/// Plays one scenario under one seed with faults, and judges each such run against runs without.
class Trial {
 public:
  /// What came of one plan.
  struct Attempt {
    Plan plan;
    reports::RunRecord record;
    bool struck = false;
    bool program_failed = false;
    std::vector<std::string> story;
    Difference difference;
    /// A program may have copied one of these into what differs.
    SecretValues secrets;
  };

  /// Plays the scenario as it stands. The systems must outlive the trial.
  Trial(Scenario scenario, const std::vector<System>& systems, FaultOptions options);

  /// Unless this has passed, nothing else may be asked of the trial.
  const reports::RunRecord& plain_run() const { return plain_run_; }
  /// The same as the options' observer has seen it, for which it is played again if need be.
  reports::RunRecord observed_plain_run();
  /// How often it has played the scenario, in any form.
  std::uint64_t runs() const { return runs_; }
  const Survey& survey() const { return survey_; }
  /// For the runs from now on; the seed must stay.
  void set_options(FaultOptions options) { options_ = std::move(options); }

  /// True if a run may end after this many steps: all is up there, and no fault of the scenario's is in force.
  bool can_end_after(std::size_t steps);
  Attempt attempt(const Plan& plan) { return play_plan(plan, !replays()); }
  /// Gives the record of an attempt. A new failure is first shrunk and played again, and counts only if it recurs.
  reports::RunRecord conclude(Attempt attempt, KnownCauses& known);
  /// The fields that were left out of comparisons, since they differ between runs without faults.
  std::set<std::string> varying_fields() const;

 private:
  struct Ending {
    EndStates states;
    /// The runs under other seeds have been added, which is put off until some end differs.
    bool learnt = false;
  };

  bool replays() const { return !scenario_.cluster.live.on(); }
  PlayOptions quiet_options(std::uint64_t seed) const;
  PlayOptions observed_options() const;
  reports::RunRecord play_document(const Json& document, const PlayOptions& options);
  void add_fault_free_run(Ending& ending, std::size_t steps, std::uint64_t seed);
  Difference difference_of(const std::vector<Fact>& end, std::size_t steps);
  Attempt play_plan(const Plan& plan, bool observed);
  Attempt shrunk(Attempt failed);
  Json reproduction_of(const Attempt& attempt) const;
  reports::RunRecord record_of(Attempt attempt) const;

  Scenario scenario_;
  const std::vector<System>& systems_;
  FaultOptions options_;
  Survey survey_;
  std::uint64_t runs_ = 1;
  reports::RunRecord plain_run_;
  /// By the number of steps played.
  std::map<std::size_t, Ending> endings_;
};

}  // namespace fauxlet::sim
