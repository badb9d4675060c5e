#include "sim/sweep/batch_player.hpp"

#include <fmt/format.h>

#include "fauxlet/core/json_text.hpp"
#include "fauxlet/core/text.hpp"
#include "reports/json_report.hpp"
#include "sim/run/runner.hpp"
#include "sim/trace/secret_values.hpp"
#include "sim/trace/trace_json.hpp"
#include "src/core/shell.hpp"

namespace fauxlet::sim {
namespace {

/// Unwinds a run that is not live, and with it chaos's search for a smaller one.
struct RunAbandoned {};

/// Plays one seed as the style says. What is found out about places goes into `played`.
reports::RunRecord play_seed(const Scenario& scenario, const Batch& batch, const RunStyle& style,
                             const std::vector<System>& systems, const FaultOptions& options, EveryFault& every_fault,
                             KnownCauses& known, BatchResult& played) {
  if (style.chaos) return play_with_chaos(scenario, systems, options, known);
  if (!batch.place.empty())
    return every_fault.try_place(scenario, FaultPlace::decode(batch.place), options, played.result.places);
  if (style.every_fault) {
    EveryFault::Listing listing = every_fault.list_places(scenario, options);
    for (const FaultPlace& place : listing.places) played.places.push_back(place.encode());
    return std::move(listing.plain_run);
  }
  if (options.play.observer) options.begin_observed_run();
  return style.player ? style.player(scenario, options.play) : play(scenario, options.play);
}

}  // namespace

std::string BatchResult::encode() const {
  return Json::list({reports::to_json(result), Json::list_from(places)}).dump() + "\n" + trace_failure;
}

BatchResult BatchResult::decode(std::string_view text) {
  const std::size_t end = text.find('\n');
  const Json head = *parse_json(text.substr(0, end));
  return {reports::result_from_json(head.item(0)), std::string(text.substr(end + 1)), head.item(1).strings()};
}

std::string replay_command(const Scenario& scenario, std::uint64_t seed, const RunStyle& style) {
  if (style.replay) return style.replay(scenario);
  std::string options = style.chaos ? " --chaos" : "";
  if (style.every_fault) options += " --every-fault";
  if (style.strict) options += " --strict";
  for (const std::string& word : style.options) options += " " + shell_quote(word);
  return fmt::format("{} run {} --seed {}{}", shell_quote(style.program), shell_quote(scenario.source.place().file),
                     seed, options);
}

reports::RunRecord lost_run(const Scenario& scenario, std::uint64_t seed, const RunStyle& style, std::string why) {
  const std::string file = scenario.source.place().file;
  return {.scenario = scenario.name,
          .description = scenario.description,
          .file = file,
          .seed = seed,
          .failures = {{.code = "error", .place = {file}, .message = std::move(why)}},
          .replay_command = replay_command(scenario, seed, style)};
}

BatchResult play_batch(const Scenario& scenario, const Batch& batch, const RunStyle& style,
                       const std::vector<System>& systems, EveryFault& every_fault, const Oversight& oversight) {
  // A live run cannot be played again for a closer look, nor by its seed.
  const bool live = scenario.cluster.live.on();
  std::function<bool()> interrupted = live ? oversight.stop_asked : nullptr;
  if (!live && oversight.always_asks)
    interrupted = [&] { return oversight.stop_asked() ? throw RunAbandoned() : false; };
  BatchResult played;
  const auto add_to_trace = [&](const Json& entry) {
    if (oversight.trace == nullptr || !played.trace_failure.empty()) return;
    if (const Result<> added = oversight.trace->add(entry.dump() + "\n"); !added)
      played.trace_failure = added.error().message;
  };
  KnownCauses known;
  for (std::uint64_t seed = batch.first_seed; seed < batch.first_seed + batch.seeds; ++seed) {
    oversight.begin(seed);
    // Only a batch's first run or first failure can become the sample, so the others need no care.
    const bool may_be_sample = played.result.passed();
    PlayOptions options{.seed = seed,
                        .strict = style.strict,
                        .detailed = style.detailed && (live || seed == batch.first_seed),
                        .interrupted = interrupted};
    const auto begin_trace = [&] { add_to_trace(trace_header(scenario.name, seed)); };
    const auto play_once = [&] {
      return play_seed(scenario, batch, style, systems, {options, begin_trace}, every_fault, known, played);
    };
    if (oversight.trace != nullptr) options.observer = [&](const TraceEntry& entry) { add_to_trace(to_json(entry)); };

    reports::RunRecord record;
    try {
      record = play_once();
      if (!record.passed() && may_be_sample && style.detailed && !options.detailed) {
        options.detailed = true;
        options.observer = nullptr;
        known.clear();
        record = play_once();
      }
    } catch (const RunAbandoned&) {
      record = lost_run(scenario, seed, style, "the run was stopped");
      record.failures.front().code = kInterruptedCode;
      played.result.merge(reports::ScenarioResult::of(std::move(record)));
      break;
    }
    if (!record.reproduction.empty()) {
      SecretValues secrets;
      secrets.add(scenario.source.json());
      record.reproduction = secrets.hidden_in(record.reproduction);
    }
    if (!record.passed() && (style.replay || (!live && (style.chaos || style.every_fault || seed != scenario.seed))))
      record.replay_command = replay_command(scenario, seed, style);
    played.result.merge(reports::ScenarioResult::of(std::move(record)));
    if (live && oversight.stop_asked()) break;
  }
  return played;
}

}  // namespace fauxlet::sim
