#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <cstdio>
#include <memory>

#include "fakes/platform/finding_kinds.hpp"
#include "sim/cli/commands.hpp"
#include "sim/cli/dump_arguments.hpp"
#include "sim/cli/terminal.hpp"
#include "sim/explain/explainer.hpp"
#include "sim/explain/output.hpp"
#include "sim/explain/reading/dump.hpp"
#include "sim/explain/simulated.hpp"
#include "sim/run/play.hpp"
#include "sim/scenario/finder.hpp"

namespace fauxlet::sim {
namespace {

struct ExplainArguments {
  DumpArguments dump;
  std::string scenario;
  std::optional<std::size_t> step;
  std::uint64_t seed = 0;
  bool json = false;
};

int print_explanation(const explain::Reading& reading, const ExplainArguments& arguments) {
  const explain::Evidence& evidence = reading.evidence;
  const auto show = [&](const auto& result, bool incomplete) {
    if (arguments.json)
      return print(explain::to_json(result).set("notes", Json::list_from(reading.notes)).dump(2) + "\n");
    print(explain::to_text(result, output_colour()));
    if (incomplete) print(explain::missing_kinds_text(missing_kinds(evidence)));
  };
  explain::Explainer explainer(evidence);
  if (arguments.dump.pod.empty()) {
    const explain::Overview overview = explainer.explain_all();
    show(overview, !overview.undecided.empty());
    return overview.with_causes.empty() && overview.unexplained.empty() ? kAllHeld : kSomethingFailed;
  }
  const explain::Explanation explanation = explainer.explain(pod_named(evidence, arguments.dump.pod, reading.usual_ns));
  show(explanation, explanation.gap() != nullptr && explanation.causes().empty());
  return explanation.is_fine() ? kAllHeld : kSomethingFailed;
}

int explain_scenario(const ExplainArguments& arguments, const std::vector<System>& systems) {
  const FoundScenarios found = find_scenarios({arguments.scenario}, systems);
  if (!found.errors.empty()) throw InputError(found.errors.front());
  if (found.scenarios.size() != 1) {
    throw InputError{{arguments.scenario},
                     fmt::format("holds {} scenarios, and --scenario takes one", found.scenarios.size())};
  }
  const Scenario& scenario = found.scenarios.front();
  if (arguments.step > scenario.steps.size()) {
    throw InputError{{arguments.scenario},
                     fmt::format("--step can be at most {}, the last step", scenario.steps.size())};
  }

  int code = kAllHeld;
  PlayOptions options{.seed = arguments.seed, .steps = arguments.step};
  options.inspect = [&](Cluster& cluster) { code = print_explanation({explain::evidence_of(cluster)}, arguments); };
  // The explanation tells of the pods' troubles itself.
  Scenario lenient = scenario;
  for (const fakes::FindingKind* kind : fakes::kFindingKinds) lenient.allow({{std::string(kind->name)}});
  for (const reports::Failure& failure : play(lenient, options).failures) {
    const reports::Failure note{.place = failure.place, .message = "note: the run ended early, at " + failure.message};
    std::fputs(reports::to_text(note, reports::Colour::Off).c_str(), stderr);
  }
  return code;
}

int run_explain(ExplainArguments arguments, const std::vector<System>& systems) {
  if (!arguments.scenario.empty()) return explain_scenario(arguments, systems);
  arguments.dump.take_pod_from_files();
  if (!arguments.dump.names_a_source())
    throw InputError{{}, "explain needs -f DUMP, --kubeconfig FILE or --scenario FILE"};
  return print_explanation(arguments.dump.read(), arguments);
}

}  // namespace

Command declare_explain(CLI::App& command) {
  const auto arguments = std::make_shared<ExplainArguments>();
  command.description("Say why each container of a pod has or lacks its devices");
  command.add_option("POD", arguments->dump.pod,
                     "pod/NAME or pod/NAMESPACE/NAME; without it, every pod that is not well is listed");
  arguments->dump.declare(command);
  CLI::Option* scenario =
      command.add_option("--scenario", arguments->scenario, "Play this scenario, and explain its end state")
          ->option_text("FILE")
          ->excludes("--filename", "--kubeconfig", "--cdi-dir");
  command.add_option("--step", arguments->step, "Stop the scenario after this step")->option_text("N")->needs(scenario);
  command.add_option("--seed", arguments->seed, "The scenario's seed (default 0)")->option_text("N")->needs(scenario);
  command.add_flag("--json", arguments->json, "Print JSON");
  return [arguments](const std::vector<System>& systems) { return run_explain(*arguments, systems); };
}

}  // namespace fauxlet::sim
