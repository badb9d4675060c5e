#include "sim/cli/narrator.hpp"

#include <fmt/format.h>
#include <sched.h>

#include <utility>

#include "fauxlet/core/text.hpp"
#include "reports/safe_text.hpp"
#include "sim/cli/commands.hpp"
#include "sim/cli/terminal.hpp"
#include "sim/trace/trace_json.hpp"

namespace fauxlet::sim {

unsigned usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? static_cast<unsigned>(CPU_COUNT(&cores)) : 1;
}

Narrator::Narrator(const ReportOutput& output, const std::string& trace_path, const std::vector<std::string>& inputs)
    : output_(output) {
  if (!trace_path.empty()) {
    output.keep_clear_of(trace_path, "--trace");
    trace_.emplace(trace_path, OutputKind{"a trace", R"(^\{"format":"fauxlet-trace/)", true});
    survive_failed_writes();
  }
  for (const std::string& input : inputs) {
    output.keep_clear_of(input, "the input");
    if (trace_ && trace_->replaces(input)) throw InputError{{input}, "is given to both --trace and the input"};
  }
  output.withdraw_earlier_reports();
}

void Narrator::add_to_trace(std::string_view lines) {
  if (!trace_ || trace_failed_) return;
  try {
    trace_->append(open_trace_, lines);
  } catch (const InputError& error) {
    give_up_trace(error);
  }
}

void Narrator::give_up_trace(const InputError& why) {
  if (!std::exchange(trace_failed_, true)) print_error(why);
}

reports::Report Narrator::sweep(const std::vector<Scenario>& scenarios, const std::vector<System>& systems,
                                SweepOptions options) {
  if (trace_ && !open_trace_) open_trace_ = trace_->open_to_append();
  if (trace_) options.trace_folder = trace_->scratch_folder();
  options.style.detailed = output_.wants_detail();

  ProgressLine progress;
  SweepListener listener;
  listener.on_scenario = [&](reports::ScenarioResult result) {
    progress.erase();
    if (tells_notes_once_)
      std::erase_if(result.sample.notes, [this](const auto& note) { return !told_notes_.insert(note.message).second; });
    output_.announce(result);
  };
  listener.on_trace = [this](const Result<std::string_view>& lines) {
    lines ? add_to_trace(*lines) : give_up_trace({{trace_->path()}, lines.error().message});
  };
  listener.on_cause = [&progress](const reports::RunRecord& run) {
    progress.erase();
    fmt::print(stderr, "{}\n",
               reports::printable(fmt::format("found in {}: {}", run.scenario, join(run.chaos_faults, "; "))));
  };
  listener.on_progress = [&progress](std::uint64_t done, std::uint64_t total) {
    progress.show(done, total);
    return !Interruption::asked();
  };
  return sim::sweep(scenarios, systems, options, listener);
}

reports::RunRecord Narrator::play(const Scenario& scenario, PlayOptions options) {
  options.detailed = output_.wants_detail();
  if (trace_) {
    open_trace_ = trace_->open_to_append();
    add_to_trace(trace_header(scenario.name, options.seed).dump() + "\n");
    options.observer = [this](const TraceEntry& entry) { add_to_trace(to_json(entry).dump() + "\n"); };
  }
  return sim::play(scenario, options);
}

bool Narrator::write_reports(reports::ScenarioResult result, bool interrupted) const {
  reports::Report report{.scenarios = {std::move(result)}, .probes = known_probes(), .interrupted = interrupted};
  return output_.write_files(report) && !trace_failed_;
}

int Narrator::finish(const reports::Report& report) const {
  const int code = output_.finish(report);
  return report.interrupted ? kInterrupted : trace_failed_ ? kBadInput : code;
}

}  // namespace fauxlet::sim
