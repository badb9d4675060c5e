#pragma once

#include <optional>
#include <set>
#include <string>

#include "sim/cli/progress.hpp"
#include "sim/cli/report_output.hpp"
#include "sim/run/play.hpp"
#include "sim/sweep/sweep.hpp"

namespace fauxlet::sim {

unsigned usable_cores();

/// Runs sweeps aloud: with results as they come, a progress line and a trace file. Ctrl-C stops them.
class Narrator {
 public:
  /// Throws InputError if the trace, whose path may be empty, cannot be written. The reports of an earlier run are
  /// withdrawn, so make it before the scenarios are read. `inputs` are the paths on the command line.
  Narrator(const ReportOutput& output, const std::string& trace_path, const std::vector<std::string>& inputs = {});

  /// For runs that all have one set-up, and would each repeat its notes.
  void tell_notes_once() { tells_notes_once_ = true; }
  reports::Report sweep(const std::vector<Scenario>& scenarios, const std::vector<System>& systems,
                        SweepOptions options);
  /// Writes the reports, and gives the exit code.
  int finish(const reports::Report& report) const;

  /// These are for a run that is served, whose standard output belongs to its command. The first plays it in this
  /// process; the second writes the reports, and is false if they or the trace could not be written.
  reports::RunRecord play(const Scenario& scenario, PlayOptions options);
  bool write_reports(reports::ScenarioResult result, bool interrupted) const;

 private:
  void add_to_trace(std::string_view lines);
  void give_up_trace(const InputError& why);

  const ReportOutput& output_;
  std::optional<OutputFile> trace_;
  wire::Descriptor open_trace_;
  /// A trace that fails does not end the sweep, since that would cost the reports too.
  bool trace_failed_ = false;
  bool tells_notes_once_ = false;
  std::set<std::string> told_notes_;
  Interruption interruption_;
};

}  // namespace fauxlet::sim
