#include <CLI/CLI.hpp>
#include <cerrno>
#include <memory>

#include "fauxlet/core/regex.hpp"
#include "fauxlet/core/text.hpp"
#include "sim/cli/commands.hpp"
#include "sim/cli/kept_cluster.hpp"
#include "sim/cli/narrator.hpp"
#include "sim/cli/program_option.hpp"
#include "sim/cli/report_output.hpp"
#include "sim/cli/terminal.hpp"
#include "sim/scenario/finder.hpp"
#include "sim/scenario/scenario.hpp"
#include "sim/setup/program_reader.hpp"
#include "sim/sweep/sweep.hpp"

namespace fauxlet::sim {
namespace {

struct RunArguments {
  std::vector<std::string> paths;
  std::vector<std::string> programs;
  std::string clock;
  std::vector<std::string> allows;
  std::string filter;
  std::string shard;
  std::string timeout;
  std::string trace;
  bool keep = false;
  ReportArguments output;
  SweepOptions sweep{.jobs = usable_cores()};
};

void keep_filtered(std::vector<Scenario>& scenarios, const std::string& filter) {
  const Result<Regex> regex = Regex::compile(filter);
  if (!regex) throw InputError{{}, "--filter: " + regex.error().message};
  std::erase_if(scenarios, [&](const Scenario& each) {
    return !regex->search(each.name) && !regex->search(each.source.place().file);
  });
  if (scenarios.empty()) throw InputError{{}, "--filter leaves no scenario"};
}

SweepOptions sweep_options(const RunArguments& arguments) {
  SweepOptions options = arguments.sweep;
  options.style.program = program_invocation_name;
  for (const std::string& flag : arguments.programs)
    options.style.options.insert(options.style.options.end(), {"--program", flag});
  for (const std::string& flag : arguments.allows)
    options.style.options.insert(options.style.options.end(), {"--allow", flag});
  if (!arguments.shard.empty()) {
    const std::vector<std::string> parts = split(arguments.shard, '/');
    const std::int64_t index = parse_integer(parts.front()).value_or(0);
    const std::int64_t count = parse_integer(parts.back()).value_or(0);
    if (parts.size() != 2 || index < 1 || index > count)
      throw InputError{{}, "--shard takes I/N with I from 1 to N, such as 2/4"};
    options.shard = static_cast<std::uint64_t>(index - 1);
    options.shards = static_cast<std::uint64_t>(count);
  }
  if (!arguments.timeout.empty()) {
    options.timeout = parse_duration(arguments.timeout).value_or(0s);
    if (*options.timeout <= 0s) throw InputError{{}, "--timeout takes a duration such as 30s"};
  }
  return options;
}

void keep_first_failure(SweepOptions& options, bool& kept) {
  options.jobs = 0;
  options.style.player = [&kept](const Scenario& scenario, PlayOptions how) {
    how.on_failure = [&kept](Runner& runner, const reports::RunRecord& record) {
      if (!Interruption::asked() && !std::exchange(kept, true)) keep_cluster(runner, record);
    };
    return play(scenario, how);
  };
}

int run_scenarios(const RunArguments& arguments, const std::vector<System>& systems) {
  const ReportOutput output(arguments.output);
  SweepOptions options = sweep_options(arguments);
  bool kept = false;
  if (arguments.keep) keep_first_failure(options, kept);
  Narrator narrator(output, arguments.trace, arguments.paths);
  FoundScenarios found = find_scenarios(arguments.paths, systems, read_program_flags(arguments.programs));
  for (const InputError& error : found.errors) print_error(error);
  if (!found.errors.empty()) return kBadInput;
  for (Scenario& scenario : found.scenarios) set_clock(scenario, arguments.clock);
  if (!arguments.filter.empty()) keep_filtered(found.scenarios, arguments.filter);
  for (Scenario& scenario : found.scenarios) scenario.allow(read_allow_flags(arguments.allows));

  return narrator.finish(narrator.sweep(found.scenarios, systems, options));
}

}  // namespace

Command declare_run(CLI::App& command) {
  const auto arguments = std::make_shared<RunArguments>();
  SweepOptions& sweep = arguments->sweep;
  command.description("Play scenarios, and check their expectations and the invariants");
  command.add_option("PATH", arguments->paths, "Scenario files, and folders to search for them")->required();
  command.add_option("--filter", arguments->filter, "Only scenarios whose name or path matches")->option_text("RE");
  declare_program_option(command, arguments->programs);
  declare_clock_option(command, arguments->clock, "virtual");
  declare_allow_option(command, arguments->allows);
  command.add_flag("--strict", sweep.style.strict, "Fail on notes too");
  command.add_option("--seed", sweep.first_seed, "Decides every order, delay and name (default 0)")
      ->option_text("N")
      ->check(CLI::Range(std::int64_t{0}, kHighestSeed));
  command.add_option("--seeds", sweep.seeds, "Play each scenario under N seeds, from --seed on")
      ->option_text("N")
      ->check(CLI::Range(1, 100'000'000));
  command.add_flag("--chaos", sweep.style.chaos, "Play each seed again with faults, and expect the same end");
  command
      .add_flag("--every-fault", sweep.style.every_fault,
                "Play each scenario once for each single fault that it has room for")
      ->excludes("--chaos");
  command.add_flag("--keep", arguments->keep, "At the first failure, serve the cluster as it stood, until Ctrl-C")
      ->excludes("--chaos")
      ->excludes("--every-fault");
  command.add_option("-j,--jobs", sweep.jobs, "Worker processes (default: one a core; 0 for none)")
      ->option_text("N")
      ->check(CLI::Range(0, 512));
  command.add_option("--shard", arguments->shard, "Play only the I-th of N shares of the runs")->option_text("I/N");
  command
      .add_option("--timeout", arguments->timeout,
                  "Fail a run that takes longer in real time (default 2m; 15m if it is live)")
      ->option_text("DURATION");
  command.add_option("--trace", arguments->trace, "Write all that happens as JSON Lines")->option_text("FILE");
  declare_report_options(command, arguments->output);
  return [arguments](const std::vector<System>& systems) { return run_scenarios(*arguments, systems); };
}

}  // namespace fauxlet::sim
