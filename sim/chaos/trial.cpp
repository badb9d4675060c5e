#include "sim/chaos/trial.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <numeric>

#include "fauxlet/core/text.hpp"
#include "sim/chaos/rewrite.hpp"
#include "sim/chaos/story.hpp"
#include "sim/run/runner.hpp"
#include "sim/scenario/scenario.hpp"
#include "sim/views/mismatch.hpp"

namespace fauxlet::sim {
namespace {

constexpr std::string_view kEndStateCode = "end-state";
/// How many further runs without faults tell what varies by itself. Those that replay cost next to nothing.
constexpr std::uint64_t kLearningRuns = 8;
constexpr std::uint64_t kLearningRunsOfPrograms = 4;
/// How often a failure that no seed replays is played again.
constexpr int kReplays = 5;

bool was_stopped(const reports::RunRecord& record) {
  return !record.passed() && record.failures.front().code == kInterruptedCode;
}

std::string symptom_of(const Trial::Attempt& failed) {
  const reports::RunRecord& record = failed.record;
  const std::string& code = record.failures.front().code;
  if (code == kEndStateCode) return join(failed.difference.signs, "; ");
  if (code == "step" && !record.steps.empty()) return record.steps.back().title;
  return code == "always" ? fmt::format("always {}", record.failures.front().place.line) : code;
}

/// The same for failures that probably have one cause. To miss a change and to mishandle a failed request are
/// different mistakes, even where they leave the same behind.
std::string signs_of(const Trial::Attempt& failed) {
  const auto blurs_view = [](const Injection& each) { return each.fault().has("watch"); };
  return symptom_of(failed) + (std::ranges::any_of(failed.plan.faults, blurs_view) ? ", through a watch" : "");
}

/// To give up and start afresh is a fair answer to any fault, as long as the end is right. A panic reads otherwise.
Json with_exits_allowed(Json document) {
  document.edit("allows").push(Allowance{std::string(fakes::kProgramFailed.name), ") exited with code"}.to_json());
  return document;
}

void add_section(std::vector<std::string>& details, std::string title, const std::vector<std::string>& lines) {
  if (lines.empty()) return;
  details.push_back(std::move(title));
  for (const std::string& line : lines) details.push_back("  " + line);
}

}  // namespace

Trial::Trial(Scenario scenario, const std::vector<System>& systems, FaultOptions options)
    : scenario_(std::move(scenario)), systems_(systems), options_(std::move(options)), survey_(scenario_) {
  Ending ending{EndStates(scenario_.chaos.ignored)};
  PlayOptions surveying = replays() ? quiet_options(options_.play.seed) : observed_options();
  surveying.strict = options_.play.strict;
  surveying.detailed = options_.play.detailed;
  surveying.observer = [this, other = surveying.observer](const TraceEntry& entry) {
    survey_.observe(entry);
    if (other) other(entry);
  };
  surveying.inspect = [&ending](Cluster& cluster) { ending.states.add(outcome_of(cluster)); };
  plain_run_ = play(scenario_, surveying);
  endings_.emplace(scenario_.steps.size(), std::move(ending));
  // Under faults the expectations only wait, so they cannot accept these again.
  for (const auto& [name, text] : plain_run_.expected_findings) scenario_.allow({{name, text}});
}

reports::RunRecord Trial::observed_plain_run() {
  if (!options_.play.observer || !replays()) return plain_run_;
  PlayOptions options = observed_options();
  options.strict = options_.play.strict;
  return play(scenario_, options);
}

PlayOptions Trial::quiet_options(std::uint64_t seed) const {
  return {.seed = seed, .interrupted = options_.play.interrupted};
}

PlayOptions Trial::observed_options() const {
  if (options_.play.observer && options_.begin_observed_run) options_.begin_observed_run();
  PlayOptions options = options_.play;
  options.strict = false;
  return options;
}

reports::RunRecord Trial::play_document(const Json& document, const PlayOptions& options) {
  ++runs_;
  return play(read_scenario(scenario_.source.with(document), systems_), options);
}

void Trial::add_fault_free_run(Ending& ending, std::size_t steps, std::uint64_t seed) {
  std::vector<Fact> end;
  bool comparable = false;
  PlayOptions options = quiet_options(seed);
  options.inspect = [&](Cluster& cluster) {
    end = outcome_of(cluster);
    comparable = steps == scenario_.steps.size() || cluster.healthy();
  };
  if (play_document(with_faults(scenario_, {.steps = steps}, seed), options).passed() && comparable)
    ending.states.add(std::move(end));
}

bool Trial::can_end_after(std::size_t steps) {
  const auto [ending, is_new] = endings_.try_emplace(steps, Ending{EndStates(scenario_.chaos.ignored)});
  if (is_new) add_fault_free_run(ending->second, steps, options_.play.seed);
  return !ending->second.states.empty();
}

Difference Trial::difference_of(const std::vector<Fact>& end, std::size_t steps) {
  Ending& ending = endings_.at(steps);
  Difference difference = ending.states.compare(end);
  if (difference.empty() || std::exchange(ending.learnt, true)) return difference;
  for (std::uint64_t run = 0; run < (replays() ? kLearningRuns : kLearningRunsOfPrograms); ++run)
    add_fault_free_run(ending, steps, (options_.play.seed + run) % kHighestSeed);
  return ending.states.compare(end);
}

std::set<std::string> Trial::varying_fields() const {
  std::set<std::string> fields;
  for (const auto& [steps, ending] : endings_)
    fields.insert(ending.states.varying().begin(), ending.states.varying().end());
  return fields;
}

Trial::Attempt Trial::play_plan(const Plan& plan, bool observed) {
  Story story(plan);
  std::vector<Fact> end;
  std::vector<std::string> events;
  SecretValues secrets;
  PlayOptions options = observed ? observed_options() : quiet_options(options_.play.seed);
  options.observer = [&story, other = options.observer](const TraceEntry& entry) {
    story.observe(entry);
    if (other) other(entry);
  };
  options.inspect = [&](Cluster& cluster) {
    end = outcome_of(cluster);
    events = last_events(cluster, {});
    for (const kube::Object& secret : cluster.objects().peek_all(kube::kSecrets)) secrets.add(secret.json());
  };
  Attempt attempt{.plan = plan,
                  .record = play_document(with_exits_allowed(with_faults(scenario_, plan, options.seed)), options)};
  attempt.program_failed = story.saw_program_fail();
  attempt.secrets = std::move(secrets);
  attempt.struck = story.struck();
  attempt.story = story.lines();
  if (attempt.record.passed()) attempt.difference = difference_of(end, plan.steps);
  if (attempt.difference.empty()) return attempt;

  const std::string message =
      plan.steps == scenario_.steps.size()
          ? "the cluster did not end as it does without faults"
          : fmt::format("after step {} the cluster did not come to rest as it does without faults", plan.steps);
  attempt.record.failures.push_back({.code = std::string(kEndStateCode), .message = message, .events = events});
  return attempt;
}

/// Drops faults, and then their repeats, for as long as the run fails in the same way.
Trial::Attempt Trial::shrunk(Attempt failed) {
  const auto take_if_failing = [&](const Plan& smaller) {
    Attempt tried = attempt(smaller);
    if (tried.record.passed() || tried.record.failures.front().code != failed.record.failures.front().code)
      return false;
    failed = std::move(tried);
    return true;
  };
  // Plans are short, so every subset can be tried, the smallest first.
  const Plan whole = failed.plan;
  std::vector<unsigned> subsets((1U << whole.faults.size()) - 1);
  std::iota(subsets.begin(), subsets.end(), 0U);
  std::ranges::stable_sort(subsets, {}, [](unsigned members) { return std::popcount(members); });
  for (const unsigned members : subsets) {
    Plan subset{.steps = whole.steps};
    for (std::size_t i = 0; i < whole.faults.size(); ++i) {
      if ((members >> i & 1U) != 0) subset.faults.push_back(whole.faults[i]);
    }
    if (take_if_failing(subset)) break;
  }
  // Where timing varies, a fault that strikes more often is more likely to fail again.
  for (std::size_t i = 0; replays() && i < failed.plan.faults.size(); ++i) {
    if (failed.plan.faults[i].fault()["times"].integer() <= 1) continue;
    Plan once = failed.plan;
    once.faults[i].steps.front().set_at({"fault", "times"}, 1);
    take_if_failing(once);
  }
  return failed;
}

Json Trial::reproduction_of(const Attempt& attempt) const {
  Json document = with_faults(scenario_, attempt.plan, options_.play.seed);
  if (attempt.program_failed) document = with_exits_allowed(std::move(document));
  if (!attempt.difference.expectations.empty()) document.edit("steps").push(Json::map({{"wait", "settled"}}));
  for (const Json& expectation : attempt.difference.expectations) document.edit("steps").push(expectation);
  return document;
}

reports::RunRecord Trial::conclude(Attempt attempt, KnownCauses& known) {
  const bool looks_closer = replays() && (options_.play.observer || options_.play.detailed);
  const bool is_new = !attempt.record.passed() && !was_stopped(attempt.record) && !known.contains(signs_of(attempt));
  if (!is_new) {
    if (looks_closer && (options_.play.observer || attempt.record.passed())) attempt = play_plan(attempt.plan, true);
    const auto cause = attempt.record.passed() ? known.end() : known.find(signs_of(attempt));
    if (cause != known.end()) attempt.record.cause = cause->second;
    return record_of(std::move(attempt));
  }

  const std::string signs = signs_of(attempt);
  attempt = shrunk(std::move(attempt));
  if (looks_closer) attempt = play_plan(attempt.plan, true);
  if (attempt.record.passed()) return record_of(std::move(attempt));
  const Json reproduction = reproduction_of(attempt);
  int recurred = 0;
  const int plays = replays() ? 1 : kReplays;
  for (int played = 0; played < plays; ++played) {
    const reports::RunRecord again = play_document(reproduction, quiet_options(options_.play.seed));
    if (was_stopped(again)) return record_of({.plan = attempt.plan, .record = again});
    if (!again.passed()) ++recurred;
  }

  const std::string cause = signs_of(attempt);
  std::string text = attempt.secrets.hidden_in(scenario_text(reproduction));
  reports::RunRecord record = record_of(std::move(attempt));
  if (recurred == 0 && !options_.play.strict) {
    record.notes.insert(
        {"not-confirmed", fmt::format("{} ({}), but not in {} replays, so it does not count; faults: {}",
                                      record.failures.front().message, cause, plays, join(record.chaos_faults, "; "))});
    record.failures.clear();
    return record;
  }
  record.cause = known[signs] = known[cause] = cause;
  record.reproduction = std::move(text);
  if (!replays())
    record.failures.front().details.push_back(fmt::format("it failed again in {} of {} replays", recurred, plays));
  return record;
}

reports::RunRecord Trial::record_of(Attempt attempt) const {
  reports::RunRecord& record = attempt.record;
  // The faults that were added need not strike, so only what the scenario itself requires counts.
  record.requirements = plain_run_.requirements;
  record.scenario = scenario_.name;
  record.description = scenario_.description;
  for (const Injection& fault : attempt.plan.faults) record.chaos_faults.push_back(fault.text(scenario_));
  // These steps are the rewritten scenario's, which stand on no line of the file.
  for (reports::StepRecord& step : record.steps) step.line = 0;
  for (reports::Failure& failure : record.failures) {
    if (failure.code != "always") failure.place = {record.file};
  }
  if (!record.passed()) {
    std::vector<std::string>& details = record.failures.front().details;
    add_section(details, "what happened:", attempt.story);
    add_section(details, "how it differs:", attempt.difference.lines);
    attempt.secrets.hide_in(record);
  }
  return std::move(record);
}

}  // namespace fauxlet::sim
