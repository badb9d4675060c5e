#include "reports/console.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fauxlet/core/text.hpp"
#include "reports/paint.hpp"
#include "reports/safe_text.hpp"

namespace fauxlet::reports {
namespace {

/// A longer expected value gets a line of its own, so that one long list does not push the rest apart.
constexpr std::size_t kWidestColumn = 48;

std::string indented(std::string_view text, std::size_t depth) {
  std::string lines;
  if (text.ends_with('\n')) text.remove_suffix(1);
  for (const std::string& line : split(text, '\n'))
    lines += (line.empty() ? "" : std::string(depth, ' ')) + line + "\n";
  return lines;
}

std::string comparison_text(const std::vector<ComparedField>& fields, Colour colour) {
  std::size_t path_width = 0;
  std::size_t expected_width = std::string_view("expected").size();
  for (const ComparedField& field : fields) {
    path_width = std::max(path_width, field.path.size());
    if (field.expected.size() <= kWidestColumn) expected_width = std::max(expected_width, field.expected.size());
  }
  const auto row = [&](std::string_view mark, const ComparedField& field) {
    const std::string gap =
        field.expected.size() > expected_width ? "\n" + std::string(path_width + expected_width + 4, ' ') : "";
    return fmt::format("{} {:{}}  {:{}}{}  {}", mark, field.path, path_width, field.expected, expected_width, gap,
                       field.found);
  };

  std::string text = painted(row(" ", {"", "expected", "found"}), kFaint, colour) + "\n";
  for (const ComparedField& field : fields) {
    text += (field.differs ? painted(row("!", field), kRed, colour) : printable(row(" ", field))) + "\n";
  }
  return text;
}

std::string wall_text(Duration length) {
  const double milliseconds = std::chrono::duration<double, std::milli>(length).count();
  return milliseconds < 1000 ? fmt::format("{:.1f} ms", milliseconds) : fmt::format("{:.1f} s", milliseconds / 1000);
}

std::string figures_text(const ScenarioResult& result) {
  const RunRecord& run = result.sample;
  if (const FaultPlaces& places = result.places; places.count > 0) {
    const std::string failed = result.passed() ? "" : fmt::format(", {} failed", result.failed_runs);
    return fmt::format("{} of {} places tried{}; {} more are alike; {} runs in {} of worker time", places.tried,
                       places.count, failed, places.alike, places.plays, wall_text(result.wall_time));
  }
  if (result.runs == 1 && run.on_wall_clock) return wall_text(result.wall_time);
  if (result.runs == 1) {
    const auto simulated = std::chrono::ceil<std::chrono::seconds>(run.virtual_time);
    return fmt::format("{}{} simulated in {}", run.seed != 0 ? fmt::format("seed {}, ", run.seed) : "",
                       format_duration(simulated), wall_text(result.wall_time));
  }
  if (!result.passed()) {
    return fmt::format("{} of {} seeds failed: {}{}", result.failed_runs, result.runs,
                       fmt::join(result.failed_seeds, ", "),
                       result.failed_runs > result.failed_seeds.size() ? ", ..." : "");
  }
  const std::string faults = result.faults_struck > 0 ? fmt::format(" and {} faults", result.faults_struck) : "";
  return fmt::format("{} seeds{} in {} of worker time", result.runs, faults, wall_text(result.wall_time));
}

std::string replay_text(const RunRecord& run) {
  std::string text;
  if (!run.chaos_faults.empty()) text += "faults:\n" + indented(join(run.chaos_faults, "\n"), 2);
  if (!run.replay_command.empty()) text += "replay: " + run.replay_command + "\n";
  if (!run.reproduction.empty()) text += "or save this beside the scenario:\n" + indented(run.reproduction, 2);
  return text;
}

std::string list_text(std::string_view title, const std::set<std::string>& items) {
  return items.empty() ? "" : fmt::format("{}:\n{}", title, indented(join(items, "\n"), 2));
}

std::string causes_text(const std::vector<Cause>& causes, Colour colour) {
  std::string text;
  for (const Cause& cause : causes) {
    if (causes.size() > 1)
      text +=
          "\n" + painted(fmt::format("cause {} of {}", &cause - causes.data() + 1, causes.size()), kRed, colour) + "\n";
    for (const Failure& failure : cause.example.failures) text += to_text(failure, colour);
    text += printable(
        replay_text(cause.example) +
        list_text(fmt::format("{} more failed in the same way, as with", cause.runs - 1), cause.other_faults));
  }
  return text;
}

}  // namespace

std::string to_text(const Place& place) {
  if (place.line == 0) return place.file;
  return fmt::format("{}:{}{}", place.file, place.line, place.column > 0 ? fmt::format(":{}", place.column) : "");
}

std::string to_text(const ClockHold& hold) {
  return printable(fmt::format("clock: {} passed at real speed, because {}", wall_text(hold.length), hold.reason));
}

std::string to_text(const Failure& failure, Colour colour) {
  std::string text = printable(fmt::format("{}: {}\n", to_text(failure.place), failure.message));
  for (const std::string& detail : failure.details) text += indented(printable(detail), 2);
  if (!failure.comparison.empty()) text += indented(comparison_text(failure.comparison, colour), 2);
  if (!failure.events.empty()) text += "  last events:\n" + indented(printable(join(failure.events, "\n")), 4);
  if (!failure.explanation.empty()) text += "\n" + indented(printable(failure.explanation), 2);
  return text;
}

std::string to_text(const RunRecord& run, Colour colour) { return to_text(ScenarioResult::of(run), colour); }

std::string to_text(const ScenarioResult& result, Colour colour) {
  const RunRecord& run = result.sample;
  if (result.skipped())
    return fmt::format("{} {}: {}\n", painted("skip", kYellow, colour), printable(run.scenario),
                       printable(run.skipped));
  const std::string verdict = result.passed() ? painted("ok  ", kGreen, colour) : painted("FAIL", kRed, colour);
  std::string text = fmt::format(
      "{} {} {}\n", verdict, printable(run.scenario),
      painted("(" + figures_text(result) + (run.on_wall_clock ? " on the wall clock)" : ")"), kFaint, colour));
  const bool shows_sample = !result.passed() && run.cause.empty();
  if (shows_sample) {
    for (const Failure& failure : run.failures) text += indented(to_text(failure, colour), 5);
  }
  for (const Remark& note : run.notes) {
    text += indented(painted("note: " + note.code + ": ", kYellow, colour) + printable(note.message), 5);
  }
  for (const ClockHold& hold : run.holds) text += indented(painted(to_text(hold), kFaint, colour), 5);
  text += indented(printable(list_text("not reached", result.places.not_reached) +
                             list_text("left out, since it varies without faults", result.places.varying)),
                   5);
  if (shows_sample) text += indented(printable(replay_text(run)), 5);
  return text + indented(causes_text(result.causes, colour), 5);
}

std::string gaps_text(const Report& report) {
  std::string text = report.interrupted ? "interrupted; these are the results so far\n" : "";
  if (report.shards.missing() == 0) return text;
  return text + fmt::format("these are the results of shard{} {} of {}\n", report.shards.held.size() == 1 ? "" : "s",
                            fmt::join(report.shards.held, ", "), report.shards.count);
}

std::string totals_text(const Report& report, Colour colour) {
  std::string totals = fmt::format("{} passed, {} failed", report.passed(), report.failed());
  if (report.skipped() > 0) totals += fmt::format(", {} skipped", report.skipped());
  return gaps_text(report) + painted(totals, report.failed() > 0 || report.incomplete() ? kRed : kGreen, colour) + "\n";
}

}  // namespace fauxlet::reports
