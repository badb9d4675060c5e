#include "sim/chaos/chaos.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <iterator>

#include "fauxlet/core/text.hpp"
#include "sim/chaos/rewrite.hpp"
#include "sim/findings/findings.hpp"
#include "sim/views/mismatch.hpp"
#include "sim/views/outcome.hpp"

namespace fauxlet::sim {
namespace {

using Facts = std::vector<Fact>;

const YamlStyle kScenarioStyle{
    .flow_width = 120,
    .leading_keys = {"apiVersion", "kind",   "name",   "seed",   "chaos", "cluster", "drivers", "devicePlugins",
                     "programs",   "allows", "always", "apply",  "patch", "delete",  "exit",    "install",
                     "expect",     "wait",   "until",  "driver", "api",   "watch",   "write",   "metadata"}};

Facts only_in(const Facts& some, const Facts& others) {
  Facts difference;
  std::ranges::set_difference(some, others, std::back_inserter(difference));
  return difference;
}

/// Which of two pods got the last device is an equal choice.
Facts without_rivals_names(Facts facts) {
  for (Fact& fact : facts) {
    if (fact.kind == "Pod" || fact.kind == "ResourceClaim") fact.subject.clear();
  }
  std::ranges::sort(facts);
  return facts;
}

struct Attempt {
  Plan plan;
  reports::RunRecord record;
  /// Where the end state differs.
  Facts missing;
  Facts surplus;
};

class Trial {
 public:
  Trial(const Scenario& scenario, const std::vector<System>& systems, const PlayOptions& options)
      : scenario_(scenario),
        systems_(systems),
        options_(options),
        quiet_{.seed = options.seed, .strict = options.strict} {}

  reports::RunRecord run(Shrink shrink) {
    Survey survey;
    PlayOptions surveying = quiet_;
    surveying.observer = [&survey](const TraceEntry& entry) { survey.observe(entry); };
    surveying.inspect = [this](Cluster& cluster) { expected_ = outcome_of(cluster); };
    const reports::RunRecord plain = play(scenario_, surveying);
    if (!plain.passed()) return play(scenario_, options_);
    requirements_ = plain.requirements;
    // Under faults the expectations only wait, so they cannot accept these again.
    for (const auto& [name, text] : plain.expected_findings) scenario_.allow({{name, text}});
    // To give up and start afresh is a fair answer to any fault, as long as the end is right. A panic reads otherwise.
    scenario_.allow({{std::string(fakes::kProgramFailed.name), ") exited with code"}});

    const Plan plan = plan_faults(scenario_, survey, options_.seed);
    if (shrink == Shrink::No) return finish(attempt(plan, options_));
    Attempt first = attempt(plan, quiet_);
    const bool looks_closer = options_.observer || options_.detailed;
    if (first.record.passed() && !looks_closer) return finish(std::move(first));
    return finish(attempt(first.record.passed() ? plan : shrunk(first), options_));
  }

 private:
  Attempt attempt(const Plan& plan, PlayOptions options) const {
    Attempt attempt{.plan = plan};
    std::vector<std::string> events;
    options.strict = false;
    options.inspect = [&](Cluster& cluster) {
      const Facts found = outcome_of(cluster);
      if (without_rivals_names(found) == without_rivals_names(expected_)) return;
      attempt.missing = only_in(expected_, found);
      attempt.surplus = only_in(found, expected_);
      events = last_events(cluster, {});
    };
    attempt.record =
        play(read_scenario(scenario_.source.with(with_faults(scenario_, plan, options.seed)), systems_), options);

    const bool differs = !attempt.missing.empty() || !attempt.surplus.empty();
    if (attempt.record.passed() && differs) {
      reports::Failure failure{
          .code = "end-state", .message = "the cluster did not end as it does without faults", .events = events};
      for (const Fact& fact : attempt.missing)
        failure.details.push_back(fmt::format("- {} {} {}", fact.kind, fact.subject, fact.state));
      for (const Fact& fact : attempt.surplus)
        failure.details.push_back(fmt::format("+ {} {} {}", fact.kind, fact.subject, fact.state));
      attempt.record.failures.push_back(std::move(failure));
    }
    return attempt;
  }

  /// Drops faults, and then their repeats, for as long as the run fails in the same way.
  Plan shrunk(const Attempt& failed) const {
    const auto still_fails = [&](const Plan& smaller) {
      const reports::RunRecord record = attempt(smaller, quiet_).record;
      return !record.passed() && record.failures.front().code == failed.record.failures.front().code;
    };
    Plan plan = smallest_failing_subset(failed.plan, still_fails);
    for (std::size_t i = 0; i < plan.size(); ++i) {
      if (plan[i].step["fault"]["times"].integer() <= 1) continue;
      Plan once = plan;
      once[i].step.set_at({"fault", "times"}, 1);
      if (still_fails(once)) plan = std::move(once);
    }
    return plan;
  }

  /// Plans are short, so every subset can be tried, the smallest first.
  static Plan smallest_failing_subset(const Plan& plan, const std::function<bool(const Plan&)>& fails) {
    for (std::size_t size = 0; size < plan.size(); ++size) {
      for (unsigned members = 0; members < 1U << plan.size(); ++members) {
        Plan subset;
        for (std::size_t i = 0; i < plan.size(); ++i) {
          if ((members >> i & 1U) != 0) subset.push_back(plan[i]);
        }
        if (subset.size() == size && fails(subset)) return subset;
      }
    }
    return plan;
  }

  std::string reproduction(const Attempt& attempt) const {
    Json document = with_faults(scenario_, attempt.plan, options_.seed);
    Facts differing = attempt.missing;
    differing.insert(differing.end(), attempt.surplus.begin(), attempt.surplus.end());
    differing.erase(std::unique(differing.begin(), differing.end()), differing.end());
    if (attempt.record.failures.front().code != "end-state") differing.clear();
    for (const Fact& fact : differing) {
      const Json pattern = Json::map({{"kind", fact.kind}, {"name", fact.subject}, {"state", fact.state}});
      document.edit("steps").push(Json::map({{"expect", Json::map({{"outcome", pattern}})},
                                             {"count", std::ranges::count(expected_, fact)},
                                             {"within", "0s"}}));
    }
    return to_yaml(document, kScenarioStyle);
  }

  reports::RunRecord finish(Attempt attempt) const {
    reports::RunRecord& record = attempt.record;
    record.requirements = requirements_;
    record.scenario = scenario_.name;
    record.description = scenario_.description;
    for (const auto& [before, step] : attempt.plan) {
      const std::string place =
          before < scenario_.steps.size() ? fmt::format("before step {}", before + 1) : "after the last step";
      record.chaos_faults.push_back(place + ": " + std::string(trim(to_yaml(step, kScenarioStyle))));
    }
    // These steps are the rewritten scenario's, which stand on no line of the file.
    for (reports::StepRecord& step : record.steps) step.line = 0;
    for (reports::Failure& failure : record.failures) {
      if (failure.code != "always") failure.place = {record.file};
    }
    if (!record.passed()) record.reproduction = reproduction(attempt);
    return std::move(record);
  }

  Scenario scenario_;
  std::vector<reports::Requirement> requirements_;
  const std::vector<System>& systems_;
  const PlayOptions& options_;
  PlayOptions quiet_;
  Facts expected_;
};

/// Comparing end states and shrinking both need runs that repeat.
reports::RunRecord play_live(const Scenario& scenario, const PlayOptions& options) {
  reports::RunRecord record = play(scenario, options);
  const Finding gap{&fakes::kChaosInjectedNothing, "--chaos adds no faults to a live scenario"};
  if (!is_allowed(scenario.allows, gap.kind->name, gap.message))
    record.failures.push_back(failure_for(gap, {record.file}));
  return record;
}

}  // namespace

reports::RunRecord play_with_chaos(const Scenario& scenario, const std::vector<System>& systems,
                                   const PlayOptions& options, Shrink shrink) {
  // What breaks an invariant on purpose has no end state worth keeping.
  if (!scenario.allows_chaos || !scenario.violates.empty()) return play(scenario, options);
  if (scenario.cluster.live.on()) return play_live(scenario, options);
  const auto began = std::chrono::steady_clock::now();
  reports::RunRecord record{.scenario = scenario.name, .file = scenario.source.place().file, .seed = options.seed};
  try {
    record = Trial(scenario, systems, options).run(shrink);
  } catch (const InputError& error) {
    // The rewritten scenario is read anew, and its manifests may have changed on disk.
    record.failures.push_back({.code = "error", .place = error.place, .message = error.message});
  }
  record.wall_time = std::chrono::steady_clock::now() - began;
  return record;
}

}  // namespace fauxlet::sim
