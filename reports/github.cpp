#include "reports/github.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fauxlet/core/text.hpp"
#include "reports/console.hpp"
#include "reports/safe_text.hpp"

namespace fauxlet::reports {
namespace {

std::string command_data(std::string_view text) {
  return with_replacements(printable(text), {{"%", "%25"}, {"\n", "%0A"}});
}

std::string command_property(std::string_view text) {
  return with_replacements(command_data(text), {{":", "%3A"}, {",", "%2C"}});
}

std::string annotation(std::string_view level, const Place& place, std::string_view title, std::string_view message) {
  // GitHub matches the path against the repository's, letter by letter.
  const std::string file = place.file.starts_with("./") ? place.file.substr(2) : place.file;
  std::string where = "file=" + command_property(file);
  if (place.line > 0) where += fmt::format(",line={}", place.line);
  if (place.column > 0) where += fmt::format(",col={}", place.column);
  return fmt::format("::{} {},title={}::{}\n", level, where, command_property(title), command_data(trim(message)));
}

/// The runner skips any of Unicode's spaces before it looks for a command.
bool may_be_space(char letter) { return static_cast<signed char>(letter) <= ' '; }

}  // namespace

std::string github_annotations(const Report& report) {
  std::string lines;
  for (const ScenarioResult& result : report.scenarios) {
    const RunRecord& run = result.sample;
    for (const RunRecord* example : result.examples()) {
      const std::string replay = example->replay_command.empty() ? "" : "replay: " + example->replay_command;
      for (const Failure& failure : example->failures)
        lines += annotation("error", failure.place, run.scenario, to_text(failure, Colour::Off) + replay);
    }
    for (const Remark& note : run.notes)
      lines += annotation("warning", {run.file}, run.scenario, note.code + ": " + note.message);
  }
  if (report.incomplete())
    lines += fmt::format("::error title=Runs are lacking::{}\n", command_data(trim(gaps_text(report))));
  return lines;
}

std::string without_github_commands(std::string_view text) {
  std::vector<std::string> lines = split(replace_all(text, "##[", "##\\x5b"), '\n');
  for (std::string& line : lines) {
    const auto start = static_cast<std::size_t>(std::ranges::find_if_not(line, may_be_space) - line.begin());
    if (line.compare(start, 2, "::") == 0) line.replace(start, 1, "\\x3a");
  }
  return join(lines, "\n");
}

}  // namespace fauxlet::reports
