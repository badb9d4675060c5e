#include <CLI/CLI.hpp>
#include <fstream>
#include <memory>

#include "fauxlet/core/regex.hpp"
#include "sim/cli/commands.hpp"
#include "sim/cli/terminal.hpp"
#include "sim/run/play.hpp"
#include "sim/scenario/finder.hpp"
#include "sim/trace/trace_json.hpp"

namespace fauxlet::sim {
namespace {

struct RunArguments {
  std::vector<std::string> paths;
  std::uint64_t seed = 0;
  std::string filter;
  bool strict = false;
  std::string trace;
};

void keep_filtered(std::vector<Scenario>& scenarios, const std::string& filter) {
  const Result<Regex> regex = Regex::compile(filter);
  if (!regex) throw InputError{{}, "--filter: " + regex.error().message};
  std::erase_if(scenarios, [&](const Scenario& each) {
    return !regex->search(each.name) && !regex->search(each.source.place().file);
  });
  if (scenarios.empty()) throw InputError{{}, "--filter leaves no scenario"};
}

int run_scenarios(const RunArguments& arguments, const std::vector<System>& systems) {
  FoundScenarios found = find_scenarios(arguments.paths, systems);
  for (const InputError& error : found.errors) print_error(error);
  if (!found.errors.empty()) return kBadInput;
  if (!arguments.filter.empty()) keep_filtered(found.scenarios, arguments.filter);

  PlayOptions options{.seed = arguments.seed, .strict = arguments.strict};
  std::ofstream trace;
  if (!arguments.trace.empty()) {
    trace.open(arguments.trace);
    if (!trace) throw InputError{{arguments.trace}, "cannot be written"};
    options.observer = [&trace](const TraceEntry& entry) { trace << to_json(entry) << '\n'; };
  }

  std::size_t passed = 0;
  for (const Scenario& scenario : found.scenarios) {
    if (trace.is_open()) trace << trace_header(scenario.name, options.seed) << '\n';
    const reports::RunRecord record = play(scenario, options);
    print(reports::to_text(record, output_colour()));
    passed += record.passed() ? 1 : 0;
  }
  print(reports::totals_text(passed, found.scenarios.size() - passed, output_colour()));
  return passed == found.scenarios.size() ? kAllHeld : kSomethingFailed;
}

}  // namespace

Command declare_run(CLI::App& command) {
  const auto arguments = std::make_shared<RunArguments>();
  command.description("Play scenarios, and check their expectations and the invariants");
  command.add_option("PATH", arguments->paths, "Scenario files, and folders to search for them")->required();
  command.add_option("--seed", arguments->seed, "Decides every order, delay and name (default 0)")->option_text("N");
  command.add_option("--filter", arguments->filter, "Only scenarios whose name or path matches")->option_text("RE");
  command.add_flag("--strict", arguments->strict, "Fail on findings, which are otherwise warnings");
  command.add_option("--trace", arguments->trace, "Write all that happens as JSON Lines")->option_text("FILE");
  return [arguments](const std::vector<System>& systems) { return run_scenarios(*arguments, systems); };
}

}  // namespace fauxlet::sim
