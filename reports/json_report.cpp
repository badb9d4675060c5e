#include "reports/json_report.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fauxlet/core/text.hpp"
#include "reports/json_detail.hpp"
#include "reports/json_parts.hpp"

namespace fauxlet::reports {
namespace {

constexpr std::string_view kReportFormat = "fauxlet-report/v1";

Json field_json(const ComparedField& field) {
  return Json::map(
      {{"path", field.path}, {"expected", field.expected}, {"found", field.found}, {"differs", field.differs}});
}

ComparedField read_field(const Json& json) {
  return {json["path"].str(), json["expected"].str(), json["found"].str(), json["differs"].boolean()};
}

Json failure_json(const Failure& failure) {
  return Json::map({{"code", failure.code},
                    {"file", failure.place.file},
                    {"line", failure.place.line},
                    {"column", failure.place.column},
                    {"message", failure.message},
                    {"details", Json::list_from(failure.details)},
                    {"comparison", list_json(failure.comparison, field_json)},
                    {"events", Json::list_from(failure.events)},
                    {"explanation", failure.explanation}});
}

Failure read_failure(const Json& json) {
  return {.code = json["code"].str(),
          .place = {json["file"].str(), static_cast<int>(json["line"].integer()),
                    static_cast<int>(json["column"].integer())},
          .message = json["message"].str(),
          .details = json["details"].strings(),
          .comparison = read_list(json["comparison"], read_field),
          .events = json["events"].strings(),
          .explanation = json["explanation"].str()};
}

Json note_json(const Remark& note) { return Json::map({{"code", note.code}, {"message", note.message}}); }

std::set<Remark> read_notes(const Json& json) {
  std::set<Remark> notes;
  for (const Json& note : json.items()) notes.insert({note["code"].str(), note["message"].str()});
  return notes;
}

Json requirement_json(const Requirement& requirement) {
  return Json::map(
      {{"failure", failure_json(requirement.failure)}, {"met", requirement.met}, {"ofSweep", requirement.of_sweep}});
}

Requirement read_requirement(const Json& json) {
  return {read_failure(json["failure"]), json["met"].boolean(), json["ofSweep"].boolean()};
}

Json step_json(const StepRecord& step) {
  return Json::map({{"title", step.title}, {"line", step.line}, {"started", seconds_json(step.started)}});
}

StepRecord read_step(const Json& json) {
  return {json["title"].str(), static_cast<int>(json["line"].integer()), read_seconds(json["started"])};
}

Json hold_json(const ClockHold& hold) {
  return Json::map(
      {{"reason", hold.reason}, {"started", seconds_json(hold.started)}, {"seconds", seconds_json(hold.length)}});
}

ClockHold read_hold(const Json& json) {
  return {json["reason"].str(), read_seconds(json["started"]), read_seconds(json["seconds"])};
}

Json sample_json(const RunRecord& run) {
  return Json::map({{"seed", run.seed},
                    {"steps", list_json(run.steps, step_json)},
                    {"failures", list_json(run.failures, failure_json)},
                    {"findings", list_json(std::vector(run.notes.begin(), run.notes.end()), note_json)},
                    {"chaosFaults", Json::list_from(run.chaos_faults)},
                    {"replay", run.replay_command},
                    {"reproduction", run.reproduction},
                    {"cause", run.cause},
                    {"order", run.order},
                    {"live", run.live},
                    {"clock", run.on_wall_clock ? "wall" : "virtual"},
                    {"holds", list_json(run.holds, hold_json)},
                    {"virtualSeconds", seconds_json(run.virtual_time)},
                    {"wallSeconds", seconds_json(run.wall_time)},
                    {"detail", run.detail ? to_json(*run.detail) : Json()}});
}

RunRecord read_sample(const Json& scenario, const Json& json) {
  return {.scenario = scenario["name"].str(),
          .description = scenario["description"].str(),
          .file = scenario["file"].str(),
          .seed = read_count(json["seed"]),
          .steps = read_list(json["steps"], read_step),
          .failures = read_list(json["failures"], read_failure),
          .notes = read_notes(json["findings"]),
          .skipped = scenario["skipped"].str(),
          .chaos_faults = json["chaosFaults"].strings(),
          .replay_command = json["replay"].str(),
          .reproduction = json["reproduction"].str(),
          .cause = json["cause"].str(),
          .order = read_count(json["order"]),
          .live = json["live"].boolean(),
          .on_wall_clock = json["live"].boolean() && json["clock"] != "virtual",
          .holds = read_list(json["holds"], read_hold),
          .virtual_time = read_seconds(json["virtualSeconds"]),
          .wall_time = read_seconds(json["wallSeconds"]),
          .detail = json.has("detail") ? std::optional(detail_from_json(json["detail"])) : std::nullopt};
}

Json cause_json(const Cause& cause) {
  return Json::map({{"example", sample_json(cause.example)},
                    {"runs", cause.runs},
                    {"otherFaults", Json::list_from(cause.other_faults)}});
}

bool is_whole_result(const Json& json) {
  const std::int64_t failed_runs = json["failedRuns"].integer(-1);
  const Json& failures = json["sample"]["failures"];
  return json["name"].is_string() && failed_runs >= 0 &&
         json["runs"].integer() >= std::max<std::int64_t>(failed_runs, 1) && failures.is_list() &&
         failures.empty() == (failed_runs == 0);
}

std::optional<Shards> read_shards(const Json& json) {
  const std::vector<std::uint64_t> held = read_list(json["held"], read_count);
  const Shards shards{read_count(json["count"]), {held.begin(), held.end()}, json["sweep"].str()};
  if (held.empty() || *shards.held.begin() < 1 || *shards.held.rbegin() > shards.count) return std::nullopt;
  return shards;
}

}  // namespace

Json to_json(const ScenarioResult& result) {
  Json json = Json::map({{"name", result.sample.scenario},
                         {"description", result.sample.description},
                         {"file", result.sample.file},
                         {"position", result.position},
                         {"passed", result.passed()},
                         {"runs", result.runs},
                         {"failedRuns", result.failed_runs},
                         {"failedSeeds", Json::list_from(result.failed_seeds)},
                         {"faultsStruck", result.faults_struck},
                         {"probes", Json::map_of(result.probes)},
                         {"wallSeconds", seconds_json(result.wall_time)},
                         {"sample", sample_json(result.sample)}});
  if (!result.causes.empty()) json.set("causes", list_json(result.causes, cause_json));
  if (result.places != FaultPlaces()) json.set("places", result.places.to_json());
  if (!result.requirements.empty()) json.set("requirements", list_json(result.requirements, requirement_json));
  if (result.skipped()) {
    json.set("passed", false);
    json.set("skipped", result.sample.skipped);
  }
  return json;
}

ScenarioResult result_from_json(const Json& json) {
  ScenarioResult result{.sample = read_sample(json, json["sample"]),
                        .runs = read_count(json["runs"]),
                        .failed_runs = read_count(json["failedRuns"]),
                        .failed_seeds = read_list(json["failedSeeds"], read_count),
                        .requirements = read_list(json["requirements"], read_requirement),
                        .faults_struck = read_count(json["faultsStruck"]),
                        .wall_time = read_seconds(json["wallSeconds"]),
                        .position = read_count(json["position"])};
  for (const Json& cause : json["causes"].items())
    result.causes.push_back(
        {read_sample(json, cause["example"]), read_count(cause["runs"]), read_texts(cause["otherFaults"])});
  result.places = FaultPlaces::from_json(json["places"]);
  for (const auto& [name, count] : json["probes"].members()) result.probes[name] = read_count(count);
  return result;
}

Json to_json(const Report& report) {
  Json json = Json::map(
      {{"format", kReportFormat},
       {"passed", report.passed()},
       {"failed", report.failed()},
       {"interrupted", report.interrupted},
       {"ok", report.failed() == 0 && !report.incomplete()},
       {"shards", Json::map({{"count", report.shards.count}, {"held", Json::list_from(report.shards.held)}})},
       {"probes", Json::map_of(report.probes)},
       {"scenarios", list_json(report.scenarios, [](const ScenarioResult& result) { return to_json(result); })}});
  if (!report.shards.sweep.empty()) json.set_at({"shards", "sweep"}, report.shards.sweep);
  if (report.skipped() > 0) json.set("skipped", report.skipped());
  return json;
}

Result<Report> report_from_json(const Json& json) {
  if (!json.has("format")) return Error{"this is no report that --json wrote"};
  if (json["format"] != kReportFormat)
    return Error{
        fmt::format("the format is {}, and this fauxlet reads {}", json["format"].dump(), quote(kReportFormat))};
  if (!json["scenarios"].is_list() || !std::ranges::all_of(json["scenarios"].items(), is_whole_result))
    return Error{"the report's scenarios are damaged"};
  const std::optional<Shards> shards = read_shards(json["shards"]);
  if (!shards) return Error{"the report's shards are damaged"};

  Report report{.scenarios = read_list(json["scenarios"], result_from_json),
                .interrupted = json["interrupted"].boolean(),
                .shards = *shards};
  for (const auto& [name, description] : json["probes"].members()) report.probes[name] = description.str();
  return report;
}

}  // namespace fauxlet::reports
