#pragma once

#include <map>
#include <string>
#include <vector>

#include "reports/report.hpp"
#include "sim/cli/output_file.hpp"

namespace CLI {
class App;
}

namespace fauxlet::sim {

/// What `run` and `report` are asked to write.
struct ReportArguments {
  /// Paths, by option.
  std::map<std::string, std::string> files;
  bool github = false;
};

/// `arguments` must outlive the parsing. The second also declares the annotations.
void declare_report_files(CLI::App& command, ReportArguments& arguments);
void declare_report_options(CLI::App& command, ReportArguments& arguments);

/// Tells results on the console, and in the files that were asked for.
class ReportOutput {
 public:
  /// Throws InputError if a file cannot be written, so make it before the work begins.
  explicit ReportOutput(const ReportArguments& arguments);

  /// Throws InputError if a report would replace this file, which has another use.
  void keep_clear_of(const std::string& path, std::string_view use) const;
  /// Turns the reports of an earlier run into those of one that was interrupted at its start, so that they cannot be
  /// taken for this run's if it ends without any.
  void withdraw_earlier_reports() const;

  /// Whether any of the files shows the course of a run.
  bool wants_detail() const { return files_.contains("--json") || files_.contains("--html"); }

  void announce(const reports::ScenarioResult& result) const;
  /// False if one could not be written, which it says on standard error.
  bool write_files(const reports::Report& report) const;
  /// Writes the files, the annotations and the totals, and gives the exit code.
  int finish(const reports::Report& report) const;

 private:
  std::map<std::string, OutputFile> files_;
  bool github_;
};

}  // namespace fauxlet::sim
