#include "sim/cli/report_output.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <array>
#include <cstdio>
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
  OutputKind kind;
  std::string (*text)(const reports::Report&);
};

constexpr std::array<ReportFormat, 4> kReportFormats = {{
    {"--json",
     "Write the results as JSON, which `fauxlet report` merges",
     {"a JSON report", R"(^\s*\{[^{\[]*"format":\s*"fauxlet-report/)"},
     [](const reports::Report& report) { return to_json(report).dump() + "\n"; }},
    {"--junit",
     "Write the results as JUnit XML",
     {"a JUnit report", R"(^<\?xml[^>]*>\s*<testsuites name="fauxlet")"},
     reports::junit_text},
    {"--html",
     "Write one page with the results, timelines and pods",
     {"an HTML report", "(?s)^<!doctype html>.*<title>fauxlet report</title>"},
     reports::html_text},
    {"--coverage",
     "Write which probes were reached, as JSON",
     {"a coverage report", R"(^\s*\{[^{\[]*"format":\s*"fauxlet-coverage/)"},
     [](const reports::Report& report) { return coverage_json(report).dump(2) + "\n"; }},
}};

bool in_github_actions() {
  const char* value = std::getenv("GITHUB_ACTIONS");
  return value != nullptr && std::string_view(value) == "true";
}

}  // namespace

void declare_report_files(CLI::App& command, ReportArguments& arguments) {
  for (const ReportFormat& format : kReportFormats) {
    const auto keep = [&arguments, &format](const std::string& path) { arguments.files[format.option] = path; };
    command.add_option_function<std::string>(format.option, keep, format.help)->option_text("FILE")->group("Reports");
  }
}

void declare_report_options(CLI::App& command, ReportArguments& arguments) {
  declare_report_files(command, arguments);
  arguments.github = in_github_actions();
  command.add_flag("--github", arguments.github, "Annotate failures (the default in GitHub Actions)")->group("Reports");
  command.add_flag_callback(
             "--no-github", [&arguments] { arguments.github = false; }, "Make no annotations")
      ->group("Reports");
}

ReportOutput::ReportOutput(const ReportArguments& arguments) : github_(arguments.github) {
  for (const auto& [option, path] : arguments.files) {
    if (path.empty()) throw InputError{{}, option + " takes the name of a file"};
    keep_clear_of(path, option);
    files_.try_emplace(option, path, std::ranges::find(kReportFormats, option, &ReportFormat::option)->kind);
  }
  if (!files_.empty()) survive_failed_writes();
}

void ReportOutput::keep_clear_of(const std::string& path, std::string_view use) const {
  for (const auto& [option, file] : files_) {
    if (file.replaces(path)) throw InputError{{path}, fmt::format("is given to both {} and {}", option, use)};
  }
}

void ReportOutput::withdraw_earlier_reports() const {
  for (const ReportFormat& format : kReportFormats) {
    const auto file = files_.find(format.option);
    if (file != files_.end() && file->second.holds_earlier_output())
      file->second.write(format.text({.interrupted = true}));
  }
}

void ReportOutput::announce(const reports::ScenarioResult& result) const {
  const std::string text = reports::to_text(result, output_colour());
  print(github_ ? reports::without_github_commands(text) : text);
}

bool ReportOutput::write_files(const reports::Report& report) const {
  bool written = true;
  for (const ReportFormat& format : kReportFormats) {
    const auto file = files_.find(format.option);
    try {
      if (file != files_.end()) file->second.write(format.text(report));
    } catch (const InputError& error) {
      print_error(error);
      written = false;
    }
  }
  return written;
}

int ReportOutput::finish(const reports::Report& report) const {
  const bool held = report.failed() == 0 && !report.incomplete();
  const int code = !write_files(report) ? kBadInput : held ? kAllHeld : kSomethingFailed;
  if (files_.contains("--coverage")) std::fputs((reports::coverage_summary(report) + "\n").c_str(), stderr);
  if (github_) print(reports::github_annotations(report));
  print(reports::totals_text(report, output_colour()));
  return code;
}

}  // namespace fauxlet::sim
