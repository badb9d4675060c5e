#include "reports/report.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace fauxlet::reports {

ScenarioResult ScenarioResult::of(RunRecord run) {
  ScenarioResult result{.runs = 1,
                        .requirements = std::exchange(run.requirements, {}),
                        .probes = std::exchange(run.probes, {}),
                        .faults_struck = run.faults_struck,
                        .wall_time = run.wall_time};
  if (!run.passed()) {
    result.failed_runs = 1;
    result.failed_seeds = {run.seed};
  }
  if (!run.cause.empty()) {
    std::optional<RunDetail> detail = std::exchange(run.detail, {});
    result.causes.push_back({run});
    run.detail = std::move(detail);
  }
  result.sample = std::move(run);
  return result;
}

void ScenarioResult::merge(ScenarioResult other) {
  const auto rank = [](const ScenarioResult& each) {
    return std::tuple(each.runs == 0, each.sample.passed(), !each.sample.cause.empty(), each.sample.seed,
                      each.sample.order);
  };
  if (rank(other) < rank(*this)) std::swap(sample, other.sample);
  sample.notes.merge(other.sample.notes);
  while (sample.notes.size() > kNotesKept) sample.notes.erase(std::prev(sample.notes.end()));
  for (Requirement& requirement : other.requirements) add_requirement(requirements, std::move(requirement));
  for (Cause& cause : other.causes) add_cause(causes, std::move(cause));
  places.merge(std::move(other.places));
  runs += other.runs;
  failed_runs += other.failed_runs;
  faults_struck += other.faults_struck;
  wall_time += other.wall_time;
  for (const auto& [name, count] : other.probes) probes[name] += count;

  failed_seeds.insert(failed_seeds.end(), other.failed_seeds.begin(), other.failed_seeds.end());
  std::ranges::sort(failed_seeds);
  failed_seeds.erase(std::unique(failed_seeds.begin(), failed_seeds.end()), failed_seeds.end());
  failed_seeds.resize(std::min(failed_seeds.size(), kFailedSeedsKept));
}

std::vector<const RunRecord*> ScenarioResult::examples() const {
  std::vector<const RunRecord*> examples;
  if (sample.cause.empty()) examples.push_back(&sample);
  for (const Cause& cause : causes) examples.push_back(&cause.example);
  return examples;
}

std::size_t Report::failed() const {
  return static_cast<std::size_t>(std::ranges::count(scenarios, false, &ScenarioResult::passed));
}

std::size_t Report::skipped() const {
  return static_cast<std::size_t>(std::ranges::count_if(scenarios, &ScenarioResult::skipped));
}

}  // namespace fauxlet::reports
