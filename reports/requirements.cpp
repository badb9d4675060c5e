#include "reports/requirements.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace fauxlet::reports {
namespace {

void fail_for_unmet(ScenarioResult& result, const std::vector<Requirement>& requirements) {
  // A run that failed or was skipped may never have come as far as meeting them.
  if (!result.passed() || result.skipped()) return;
  for (const Requirement& requirement : requirements) {
    if (requirement.met) continue;
    result.sample.failures.push_back(requirement.failure);
    result.failed_runs = result.runs;
    result.failed_seeds = {result.sample.seed};
  }
}

}  // namespace

void add_requirement(std::vector<Requirement>& requirements, Requirement added) {
  const auto key = [](const Requirement& each) {
    return std::tuple(each.of_sweep ? 0 : each.failure.place.line, std::string_view(each.failure.message));
  };
  const auto place = std::ranges::lower_bound(requirements, key(added), {}, key);
  if (place == requirements.end() || key(*place) != key(added)) {
    requirements.insert(place, std::move(added));
  } else {
    place->met = place->met || added.met;
  }
}

void RequirementJudge::judge(ScenarioResult& result) {
  std::vector<Requirement> own;
  for (Requirement& requirement : std::exchange(result.requirements, {})) {
    // What a failed scenario would have met is not known, and the sweep fails anyway.
    requirement.met = requirement.met || !result.passed();
    add_requirement(requirement.of_sweep ? of_sweep_ : own, std::move(requirement));
  }
  fail_for_unmet(result, own);
}

void RequirementJudge::finish(ScenarioResult& last) { fail_for_unmet(last, std::exchange(of_sweep_, {})); }

void judge_requirements(Report& report) {
  RequirementJudge judge;
  for (ScenarioResult& result : report.scenarios) judge.judge(result);
  if (!report.scenarios.empty()) judge.finish(report.scenarios.back());
}

}  // namespace fauxlet::reports
