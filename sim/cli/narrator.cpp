#include "sim/cli/narrator.hpp"

#include <sched.h>

#include <utility>

#include "sim/cli/commands.hpp"

namespace fauxlet::sim {

unsigned usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? static_cast<unsigned>(CPU_COUNT(&cores)) : 1;
}

Narrator::Narrator(const ReportOutput& output, std::string trace_path)
    : output_(output), trace_path_(std::move(trace_path)) {
  if (!trace_path_.empty()) trace_.open(trace_path_);
  flush_trace();
}

void Narrator::flush_trace() {
  if (!trace_path_.empty() && !trace_.flush()) throw InputError{{trace_path_}, "cannot be written"};
}

reports::Report Narrator::sweep(const std::vector<Scenario>& scenarios, const std::vector<System>& systems,
                                SweepOptions options) {
  options.style.traced = !trace_path_.empty();
  options.style.detailed = output_.wants_detail();

  ProgressLine progress;
  SweepListener listener;
  listener.on_scenario = [&](const reports::ScenarioResult& result, const std::string& lines) {
    progress.erase();
    output_.announce(result);
    trace_ << lines;
    flush_trace();
  };
  listener.on_progress = [&progress](std::uint64_t done, std::uint64_t total) {
    progress.show(done, total);
    return !Interruption::asked();
  };
  return sim::sweep(scenarios, systems, options, listener);
}

int Narrator::finish(const reports::Report& report) const {
  const int code = output_.finish(report);
  return report.interrupted ? kInterrupted : code;
}

}  // namespace fauxlet::sim
