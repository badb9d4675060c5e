#include "sim/check/check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <span>

#include "sim/check/trial.hpp"
#include "sim/explain/simulated.hpp"
#include "sim/views/mismatch.hpp"

namespace fauxlet::sim::check {
namespace {

constexpr std::size_t kStoryShown = 12;

void run_trial(const Check& check, Trial& trial) {
  if (check.needs >= Needs::Registration) given(trial.driver.await_registration());
  if (check.needs >= Needs::Devices) given(trial.driver.await_devices());
  check.play(trial);
  given(trial.driver.still_runs());
}

std::vector<std::string> advice_of(const Check& check) {
  return {fmt::format("rule: {}", check.rule), fmt::format("why:  {}", check.reason),
          fmt::format("fix:  {}", check.fix)};
}

reports::Failure failure_of(const Check& check, Trial& trial, const Ending& ending) {
  reports::Failure failure{.code = "check", .place = {trial.context.runner().scenario().source.place().file}};
  if (ending.kind == Ending::Kind::Broken) {
    failure.message = ending.message;
    failure.details = advice_of(check);
  } else {
    failure.message = "the check could not be made: " + ending.message;
  }

  // The first line only names the check.
  const std::span story = std::span(trial.context.story()).subspan(1);
  if (!story.empty()) failure.details.emplace_back("what happened:");
  for (const reports::StepRecord& line : story.last(std::min(story.size(), kStoryShown)))
    failure.details.push_back("  " + line.title);
  if (!trial.heard.registration_error().empty()) failure.details.push_back(trial.heard.registration_error());
  std::ranges::move(trial.driver.installation().last_words(trial.driver.node()), std::back_inserter(failure.details));
  if (!ending.pods.empty()) {
    failure.events = last_events(trial.context.cluster(), ending.pods);
    failure.explanation = explain::explain_as_text(trial.context.cluster(), ending.pods);
  }
  return failure;
}

}  // namespace

std::vector<const Check*> all_checks() {
  std::vector<const Check*> checks;
  for (const auto group : {start_checks, slice_checks, prepare_checks, container_checks, refusal_checks, sharing_checks,
                           crash_checks, nri_checks, update_checks, restart_checks}) {
    for (const Check& check : group()) checks.push_back(&check);
  }
  return checks;
}

reports::RunRecord play_check(const Check& check, const Target& target, const Scenario& scenario, PlayOptions options) {
  Listener listener;
  options.observer = [&listener, further = options.observer](const TraceEntry& entry) {
    listener.observe(entry);
    if (further) further(entry);
  };

  Story story;
  std::optional<reports::Failure> failure;
  std::string skipped;
  // In place of settling, which the pods that a check holds back would never allow.
  options.ending = [&](Runner& runner) {
    Trial trial(runner, target, listener, story);
    trial.context.tell(fmt::format("check {}", check.name));
    try {
      run_trial(check, trial);
    } catch (const Ending& ending) {
      if (ending.kind == Ending::Kind::Skipped) {
        skipped = ending.message;
      } else {
        failure = failure_of(check, trial, ending);
      }
    }
  };

  reports::RunRecord record = play(scenario, options);
  record.steps.insert(record.steps.end(), story.begin(), story.end());
  for (reports::Failure& found : record.failures) {
    if (check.finding != nullptr && found.code == check.finding->name)
      std::ranges::copy(advice_of(check), std::back_inserter(found.details));
  }
  if (failure) record.failures.insert(record.failures.begin(), *failure);
  if (record.passed()) record.skipped = skipped;
  return record;
}

}  // namespace fauxlet::sim::check
