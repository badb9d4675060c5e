#include "sim/cli/report_output.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <array>
#include <cstdlib>
#include <string_view>

#include "reports/coverage.hpp"
#include "reports/github.hpp"
#include "reports/html.hpp"
#include "reports/json_report.hpp"
#include "reports/junit.hpp"
#include "sim/cli/commands.hpp"
#include "sim/cli/terminal.hpp"

namespace fauxlet::sim {
namespace {

struct ReportFormat {
  const char* option;
  const char* help;
  std::string (*text)(const reports::Report&);
};

constexpr std::array<ReportFormat, 4> kReportFormats = {{
    {"--json", "Write the results as JSON, which `fauxlet report` merges",
     [](const reports::Report& report) { return to_json(report).dump() + "\n"; }},
    {"--junit", "Write the results as JUnit XML", reports::junit_text},
    {"--html", "Write one page with the results, timelines and pods", reports::html_text},
    {"--coverage", "Write which probes were reached, as JSON",
     [](const reports::Report& report) { return coverage_json(report).dump(2) + "\n"; }},
}};

bool in_github_actions() {
  const char* value = std::getenv("GITHUB_ACTIONS");
  return value != nullptr && std::string_view(value) == "true";
}

}  // namespace

void declare_report_options(CLI::App& command, ReportArguments& arguments) {
  for (const ReportFormat& format : kReportFormats) {
    const auto keep = [&arguments, &format](const std::string& path) { arguments.files[format.option] = path; };
    command.add_option_function<std::string>(format.option, keep, format.help)->option_text("FILE")->group("Reports");
  }
  arguments.github = in_github_actions();
  command.add_flag("--github", arguments.github, "Annotate failures (the default in GitHub Actions)")->group("Reports");
  command.add_flag_callback(
             "--no-github", [&arguments] { arguments.github = false; }, "Make no annotations")
      ->group("Reports");
}

ReportOutput::ReportOutput(const ReportArguments& arguments) : github_(arguments.github) {
  for (const auto& [option, path] : arguments.files) {
    if (path.empty()) throw InputError{{}, option + " takes the name of a file"};
    const OutputFile file(path);
    for (const auto& [other_option, other] : files_) {
      if (file.collides_with(other))
        throw InputError{{path}, fmt::format("is given to both {} and {}", other_option, option)};
    }
    files_.emplace(option, file);
  }
}

void ReportOutput::announce(const reports::ScenarioResult& result) const {
  const std::string text = reports::to_text(result, output_colour());
  print(github_ ? reports::without_github_commands(text) : text);
}

int ReportOutput::finish(const reports::Report& report) const {
  int code = report.failed() == 0 && !report.interrupted ? kAllHeld : kSomethingFailed;
  for (const ReportFormat& format : kReportFormats) {
    const auto file = files_.find(format.option);
    try {
      if (file != files_.end()) file->second.write(format.text(report));
    } catch (const InputError& error) {
      print_error(error);
      code = kBadInput;
    }
  }
  if (files_.contains("--coverage")) fmt::print(stderr, "{}\n", reports::coverage_summary(report));
  if (github_) print(reports::github_annotations(report));
  print(reports::totals_text(report, output_colour()));
  return code;
}

}  // namespace fauxlet::sim
