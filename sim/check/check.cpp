#include "sim/check/check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "sim/check/trial.hpp"
#include "sim/explain/simulated.hpp"
#include "sim/views/mismatch.hpp"

namespace fauxlet::sim::check {
namespace {

constexpr int kForbidden = 403;
constexpr std::size_t kStoryShown = 12;

void note_denial(Denials& denials, const TraceEntry& entry) {
  const auto* served = entry.as<RequestServed>();
  if (served == nullptr || !entry.component.starts_with("container/")) return;
  const kube::Request& request = *served->request;
  const std::string what = fmt::format("{} {}{}{}", to_string(request.verb), request.resource.plural,
                                       request.subresource.empty() ? "" : "/", request.subresource);
  std::set<std::string>& denied = denials[std::string(entry.component)];
  if (served->code == kForbidden) {
    denied.insert(what);
  } else {
    denied.erase(what);
  }
}

void run_trial(const Check& check, Trial& trial) {
  if (check.needs >= Needs::Registration) given(trial.driver.await_registration());
  if (check.needs >= Needs::Devices) given(trial.driver.await_devices());
  check.play(trial);
  given(trial.driver.still_runs());
}

reports::Failure failure_of(const Check& check, Trial& trial, const Ending& ending) {
  reports::Failure failure{.code = "check", .place = {trial.bench.stage().scenario().source.place().file}};
  if (ending.kind == Ending::Kind::Broken) {
    failure.message = ending.message;
    failure.details = {fmt::format("rule: {}", check.rule), fmt::format("why:  {}", check.reason),
                       fmt::format("fix:  {}", check.fix)};
  } else {
    failure.message = "the check could not be made: " + ending.message;
  }

  const std::vector<reports::StepRecord>& story = trial.bench.story();
  if (!story.empty()) failure.details.emplace_back("what happened:");
  for (std::size_t i = story.size() - std::min(story.size(), kStoryShown); i < story.size(); ++i)
    failure.details.push_back("  " + story[i].title);
  std::ranges::move(trial.driver.installation().last_words(trial.driver.node()), std::back_inserter(failure.details));
  if (!ending.pods.empty()) {
    failure.events = last_events(trial.bench.cluster(), ending.pods);
    failure.explanation = explain::explain_as_text(trial.bench.cluster(), ending.pods);
  }
  return failure;
}

}  // namespace

std::vector<const Check*> all_checks() {
  std::vector<const Check*> checks;
  for (const auto group :
       {start_checks, slice_checks, prepare_checks, refusal_checks, sharing_checks, restart_checks}) {
    for (const Check& check : group()) checks.push_back(&check);
  }
  return checks;
}

reports::RunRecord play_check(const Check& check, const Target& target, const Scenario& scenario, PlayOptions options) {
  Denials denials;
  options.observer = [&denials, further = options.observer](const TraceEntry& entry) {
    note_denial(denials, entry);
    if (further) further(entry);
  };

  std::vector<reports::StepRecord> story;
  std::optional<reports::Failure> failure;
  std::string skipped;
  const auto last_step = [&](Stage& stage) {
    Trial trial(stage, target, denials);
    try {
      run_trial(check, trial);
    } catch (const Ending& ending) {
      if (ending.kind == Ending::Kind::Skipped) {
        skipped = ending.message;
      } else {
        failure = failure_of(check, trial, ending);
      }
    }
    story = trial.bench.story();
  };

  Scenario extended = scenario;
  extended.steps.push_back({"check", fmt::format("check {}", check.name),
                            scenario.source.with(Json::map({{"name", check.name}})), last_step});
  // Checks leave pods that wait for ever, so there is no end state to judge.
  options.steps = extended.steps.size();

  reports::RunRecord record = play(extended, options);
  record.steps.insert(record.steps.end(), story.begin(), story.end());
  if (failure) record.failures.insert(record.failures.begin(), *failure);
  record.skipped = skipped;
  return record;
}

}  // namespace fauxlet::sim::check
