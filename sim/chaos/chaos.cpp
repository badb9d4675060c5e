#include "sim/chaos/chaos.hpp"

#include <chrono>

#include "sim/findings/findings.hpp"

namespace fauxlet::sim {
namespace {

/// How many plans a seed draws until one of them strikes.
constexpr int kMostPlans = 3;

/// What breaks an invariant on purpose has no end state worth keeping.
bool takes_faults(const Scenario& scenario) { return scenario.chaos.allowed && scenario.violates.empty(); }

reports::RunRecord play_as_it_stands(const Scenario& scenario, const FaultOptions& options) {
  if (options.play.observer && options.begin_observed_run) options.begin_observed_run();
  return play(scenario, options.play);
}

void require_a_fault(const Scenario& scenario, bool struck, reports::RunRecord& record) {
  const Finding finding{
      .kind = &fakes::kChaosInjectedNothing,
      .message = "no fault could be injected, so this showed no more than a plain run; `chaos: false` accepts that"};
  const bool met = struck || is_allowed(scenario.allows, finding.kind->name, finding.message);
  reports::add_requirement(record.requirements, {failure_for(finding, {record.file}), met});
}

/// Gives the record that `play_runs` does, with the time of all its runs.
template <class PlayRuns>
reports::RunRecord timed(const Scenario& scenario, std::uint64_t seed, PlayRuns play_runs) {
  const auto began = std::chrono::steady_clock::now();
  reports::RunRecord record{.scenario = scenario.name, .file = scenario.source.place().file, .seed = seed};
  try {
    record = play_runs();
  } catch (const InputError& error) {
    // The rewritten scenario is read anew, and its manifests may have changed on disk.
    record.failures.push_back({.code = "error", .place = error.place, .message = error.message});
  }
  record.wall_time = std::chrono::steady_clock::now() - began;
  return record;
}

}  // namespace

reports::RunRecord play_with_chaos(const Scenario& scenario, const std::vector<System>& systems,
                                   const FaultOptions& options, KnownCauses& known) {
  if (!takes_faults(scenario)) return play_as_it_stands(scenario, options);
  return timed(scenario, options.play.seed, [&] {
    Trial trial(scenario, systems, options);
    if (!trial.plain_run().passed()) return trial.observed_plain_run();

    Random random(options.play.seed, "chaos");
    Trial::Attempt attempt;
    for (int plans = 0; plans < kMostPlans && !attempt.struck && attempt.record.passed(); ++plans) {
      Plan plan = plan_faults(scenario, trial.survey(), random);
      if (!trial.can_end_after(plan.steps)) plan.steps = scenario.steps.size();
      attempt = trial.attempt(plan);
    }
    const bool struck = attempt.struck;
    reports::RunRecord record = trial.conclude(std::move(attempt), known);
    require_a_fault(scenario, struck, record);
    return record;
  });
}

Trial& EveryFault::trial_of(const Scenario& scenario, const FaultOptions& options) {
  if (std::exchange(scenario_, &scenario) != &scenario) {
    known_.clear();
    trial_.reset();
  }
  if (trial_ && trial_->plain_run().seed == options.play.seed && trial_->plain_run().passed()) {
    trial_->set_options(options);
  } else {
    trial_.emplace(scenario, systems_, options);
  }
  return *trial_;
}

EveryFault::Listing EveryFault::list_places(const Scenario& scenario, const FaultOptions& options) {
  if (!takes_faults(scenario)) return {play_as_it_stands(scenario, options)};
  Trial& trial = trial_of(scenario, options);
  Listing listing{trial.observed_plain_run()};
  if (!listing.plain_run.passed()) return listing;
  require_a_fault(scenario, false, listing.plain_run);
  listing.places = fault_places(scenario, trial.survey());
  return listing;
}

reports::RunRecord EveryFault::try_place(const Scenario& scenario, const FaultPlace& place, const FaultOptions& options,
                                         reports::FaultPlaces& places) {
  places = {.alike = place.alike};
  reports::RunRecord record = timed(scenario, options.play.seed, [&] {
    const std::uint64_t runs_before = trial_ && scenario_ == &scenario ? trial_->runs() : 0;
    Trial& trial = trial_of(scenario, options);
    if (!trial.plain_run().passed()) return trial.plain_run();

    Trial::Attempt attempt;
    bool struck = false;
    for (const std::size_t steps : std::set{place.phase_end, scenario.steps.size()}) {
      if (!attempt.record.passed() || !trial.can_end_after(steps)) continue;
      attempt = trial.attempt({{place.fault}, steps});
      struck = struck || attempt.struck;
    }
    if (struck) {
      ++places.tried;
    } else {
      places.not_reached.insert(place.fault.text(scenario));
    }
    if (attempt.record.passed()) {
      // Only a failure can become the sample, so no other run needs a closer look.
      FaultOptions plainer = options;
      plainer.play.detailed = false;
      trial.set_options(plainer);
      attempt.record.detail.reset();
    }
    reports::RunRecord concluded = trial.conclude(std::move(attempt), known_);
    require_a_fault(scenario, struck, concluded);
    places.varying = trial.varying_fields();
    places.plays = trial.runs() - std::min(runs_before, trial.runs());
    return concluded;
  });
  record.order = place.order + 1;
  return record;
}

}  // namespace fauxlet::sim
