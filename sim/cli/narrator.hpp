#pragma once

#include <fstream>
#include <string>

#include "sim/cli/progress.hpp"
#include "sim/cli/report_output.hpp"
#include "sim/sweep/sweep.hpp"

namespace fauxlet::sim {

unsigned usable_cores();

/// Runs sweeps aloud: with results as they come, a progress line and a trace file. Ctrl-C stops them.
class Narrator {
 public:
  /// Throws InputError if the trace, whose path may be empty, cannot be written.
  Narrator(const ReportOutput& output, std::string trace_path);

  reports::Report sweep(const std::vector<Scenario>& scenarios, const std::vector<System>& systems,
                        SweepOptions options);
  /// Writes the reports, and gives the exit code.
  int finish(const reports::Report& report) const;

 private:
  void flush_trace();

  const ReportOutput& output_;
  std::string trace_path_;
  std::ofstream trace_;
  Interruption interruption_;
};

}  // namespace fauxlet::sim
