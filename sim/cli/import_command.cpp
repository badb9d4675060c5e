#include <CLI/CLI.hpp>
#include <memory>

#include "sim/cli/commands.hpp"
#include "sim/cli/dump_arguments.hpp"
#include "sim/cli/terminal.hpp"
#include "sim/explain/reading/dump.hpp"
#include "sim/import/import.hpp"

namespace fauxlet::sim {
namespace {

int run_import(DumpArguments arguments) {
  arguments.take_pod_from_files();
  if (arguments.pod.empty() || !arguments.names_a_source())
    throw InputError{{}, "import needs -f DUMP or --kubeconfig FILE, and pod/NAME"};
  const explain::Reading reading = arguments.read();
  print(importing::scenario_for(reading.evidence, pod_named(reading.evidence, arguments.pod, reading.usual_ns)));
  return kAllHeld;
}

}  // namespace

Command declare_import(CLI::App& command) {
  const auto arguments = std::make_shared<DumpArguments>();
  command.description("Print a scenario that reproduces the situation of a pod in a dump or a cluster");
  command.add_option("POD", arguments->pod, "pod/NAME or pod/NAMESPACE/NAME");
  arguments->declare(command);
  return [arguments](const std::vector<System>& /*systems*/) { return run_import(*arguments); };
}

}  // namespace fauxlet::sim
