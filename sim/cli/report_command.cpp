#include <CLI/CLI.hpp>
#include <memory>
#include <utility>

#include "fauxlet/core/json_text.hpp"
#include "reports/json_report.hpp"
#include "reports/merge.hpp"
#include "sim/cli/commands.hpp"
#include "sim/cli/report_output.hpp"
#include "sim/cli/terminal.hpp"
#include "sim/input/field.hpp"
#include "sim/input/files.hpp"

namespace fauxlet::sim {
namespace {

constexpr std::size_t kLargestReportMebibytes = 1024;

struct MergeArguments {
  std::vector<std::string> paths;
  bool partial = false;
  ReportArguments output;
};

reports::Report read_report(const std::string& path) {
  const Result<Json> json = parse_json(read_text(path, kLargestReportMebibytes));
  if (!json) throw InputError{{path}, "this is no report that --json wrote: " + json.error().message};
  Result<reports::Report> report = reports::report_from_json(*json);
  if (!report) throw InputError{{path}, report.error().message};
  return *std::move(report);
}

int merge_and_report(const MergeArguments& arguments) {
  const ReportOutput output(arguments.output);
  for (const std::string& path : arguments.paths) output.keep_clear_of(path, "the input");
  output.withdraw_earlier_reports();
  std::vector<reports::Report> parts;
  for (const std::string& path : arguments.paths) parts.push_back(read_report(path));
  Result<reports::Report> report = reports::merge_reports(std::move(parts));
  if (!report) throw InputError{{}, report.error().message};
  // A job that died without a report must not leave its sweep green.
  report->shards.all_expected = !arguments.partial;

  for (const reports::ScenarioResult& result : report->scenarios) output.announce(result);
  const int code = output.finish(*report);
  if (!arguments.partial && report->shards.missing() > 0)
    print("FAIL: shards are missing; to merge in stages, give --partial\n");
  return code;
}

}  // namespace

Command declare_report(CLI::App& command) {
  const auto arguments = std::make_shared<MergeArguments>();
  command.description("Merge JSON reports, such as a sweep's shards, and write them in any format");
  command.add_option("REPORT", arguments->paths, "Files that --json wrote")->required();
  command.add_flag("--partial", arguments->partial, "Do not fail because shards are missing");
  declare_report_options(command, arguments->output);
  return [arguments](const std::vector<System>& /*systems*/) { return merge_and_report(*arguments); };
}

}  // namespace fauxlet::sim
