#include "reports/json_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "fauxlet/core/text.hpp"

namespace fauxlet::reports {
namespace {

constexpr std::string_view kReportFormat = "fauxlet-report/v1";

Json seconds_json(Duration length) { return std::chrono::duration<double>(length).count(); }

Duration read_seconds(const Json& json) { return Duration(std::llround(std::clamp(json.number(), 0.0, 9e9) * 1e9)); }

std::uint64_t read_count(const Json& json) { return static_cast<std::uint64_t>(std::max<std::int64_t>(json.integer(), 0)); }

template <class Item, class Write>
Json list_json(const std::vector<Item>& items, Write write) {
  Json list = Json::list();
  for (const Item& item : items) list.push(write(item));
  return list;
}

template <class Read>
auto read_list(const Json& list, Read read) {
  std::vector<decltype(read(list))> items;
  for (const Json& item : list.items()) items.push_back(read(item));
  return items;
}

Json field_json(const ComparedField& field) {
  return Json::map({{"path", field.path}, {"expected", field.expected}, {"found", field.found}, {"differs", field.differs}});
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
          .place = {json["file"].str(), static_cast<int>(json["line"].integer()), static_cast<int>(json["column"].integer())},
          .message = json["message"].str(),
          .details = json["details"].strings(),
          .comparison = read_list(json["comparison"], read_field),
          .events = json["events"].strings(),
          .explanation = json["explanation"].str()};
}

Json finding_json(const Finding& finding) { return Json::map({{"code", finding.code}, {"message", finding.message}}); }

Finding read_finding(const Json& json) { return {json["code"].str(), json["message"].str()}; }

Json step_json(const StepRecord& step) { return Json::map({{"title", step.title}, {"line", step.line}, {"started", seconds_json(step.started)}}); }

StepRecord read_step(const Json& json) { return {json["title"].str(), static_cast<int>(json["line"].integer()), read_seconds(json["started"])}; }

Json sample_json(const RunRecord& run) {
  return Json::map({{"seed", run.seed},
                    {"steps", list_json(run.steps, step_json)},
                    {"failures", list_json(run.failures, failure_json)},
                    {"findings", list_json(run.findings, finding_json)},
                    {"chaosFaults", Json::list_from(run.chaos_faults)},
                    {"replay", run.replay_command},
                    {"reproduction", run.reproduction},
                    {"virtualSeconds", seconds_json(run.virtual_time)},
                    {"wallSeconds", seconds_json(run.wall_time)}});
}

RunRecord read_sample(const Json& scenario) {
  const Json& json = scenario["sample"];
  return {.scenario = scenario["name"].str(),
          .description = scenario["description"].str(),
          .file = scenario["file"].str(),
          .seed = read_count(json["seed"]),
          .steps = read_list(json["steps"], read_step),
          .failures = read_list(json["failures"], read_failure),
          .findings = read_list(json["findings"], read_finding),
          .chaos_faults = json["chaosFaults"].strings(),
          .replay_command = json["replay"].str(),
          .reproduction = json["reproduction"].str(),
          .virtual_time = read_seconds(json["virtualSeconds"]),
          .wall_time = read_seconds(json["wallSeconds"])};
}

}  // namespace

Json to_json(const ScenarioResult& result) {
  return Json::map({{"name", result.sample.scenario},
                    {"description", result.sample.description},
                    {"file", result.sample.file},
                    {"passed", result.passed()},
                    {"runs", result.runs},
                    {"failedRuns", result.failed_runs},
                    {"failedSeeds", Json::list_from(result.failed_seeds)},
                    {"faultsStruck", result.faults_struck},
                    {"probes", Json::map_of(result.probes)},
                    {"wallSeconds", seconds_json(result.wall_time)},
                    {"sample", sample_json(result.sample)}});
}

ScenarioResult result_from_json(const Json& json) {
  ScenarioResult result{.sample = read_sample(json),
                        .runs = read_count(json["runs"]),
                        .failed_runs = read_count(json["failedRuns"]),
                        .failed_seeds = read_list(json["failedSeeds"], read_count),
                        .faults_struck = read_count(json["faultsStruck"]),
                        .wall_time = read_seconds(json["wallSeconds"])};
  for (const auto& [name, count] : json["probes"].members()) result.probes[name] = read_count(count);
  return result;
}

Json to_json(const Report& report) {
  return Json::map({{"format", kReportFormat},
                    {"passed", report.passed()},
                    {"failed", report.failed()},
                    {"interrupted", report.interrupted},
                    {"probes", Json::map_of(report.probes)},
                    {"scenarios", list_json(report.scenarios, [](const ScenarioResult& result) { return to_json(result); })}});
}

Result<Report> report_from_json(const Json& json) {
  if (!json.has("format")) return Error{"this is no report that --json wrote"};
  if (json["format"] != kReportFormat) return Error{fmt::format("the format is {}, and this fauxlet reads {}", json["format"].dump(), quote(kReportFormat))};
  const auto is_whole = [](const Json& each) { return each["name"].is_string() && each["runs"].is_int() && each["failedRuns"].is_int() && each["sample"].is_map(); };
  if (!json["scenarios"].is_list() || !std::ranges::all_of(json["scenarios"].items(), is_whole)) return Error{"the report's scenarios are damaged"};

  Report report{.scenarios = read_list(json["scenarios"], result_from_json), .interrupted = json["interrupted"].boolean()};
  for (const auto& [name, description] : json["probes"].members()) report.probes[name] = description.str();
  return report;
}

}  // namespace fauxlet::reports
