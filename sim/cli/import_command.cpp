#include <CLI/CLI.hpp>
#include <memory>

#include "sim/cli/commands.hpp"
#include "sim/cli/dump_arguments.hpp"
#include "sim/cli/terminal.hpp"
#include "sim/explain/dump.hpp"
#include "sim/import/import.hpp"

namespace fauxlet::sim {
namespace {

int run_import(DumpArguments arguments) {
  arguments.take_pod_from_files();
  if (arguments.pod.empty() || arguments.files.empty()) throw InputError{{}, "import needs -f DUMP and pod/NAME"};
  explain::Evidence evidence = explain::read_dumps(arguments.files);
  if (arguments.complete) evidence.cover_all_kinds();
  print(importing::scenario_for(evidence, pod_named(evidence, arguments.pod)));
  return kAllHeld;
}

}  // namespace

Command declare_import(CLI::App& command) {
  const auto arguments = std::make_shared<DumpArguments>();
  command.description("Print a scenario that reproduces the situation of a pod in a dump");
  command.add_option("POD", arguments->pod, "pod/NAME or pod/NAMESPACE/NAME");
  command
      .add_option("-f,--filename", arguments->files,
                  "Output of kubectl get -o yaml: files, folders, or - for standard input")
      ->option_text("DUMP...");
  command.add_flag("--complete", arguments->complete, "The cluster has no objects of the kinds that the dumps lack");
  return [arguments](const std::vector<System>& /*systems*/) { return run_import(*arguments); };
}

}  // namespace fauxlet::sim
