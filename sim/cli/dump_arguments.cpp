#include "sim/cli/dump_arguments.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdio>
#include <filesystem>

#include "fauxlet/core/text.hpp"
#include "reports/safe_text.hpp"
#include "sim/explain/reading/dump.hpp"

namespace fauxlet::sim {

void DumpArguments::declare(CLI::App& command) {
  CLI::Option* dumps =
      command
          .add_option("-f,--filename", files,
                      "Output of kubectl, logs or a whole bug report: files, folders, or - for standard input")
          ->option_text("DUMP...");
  command.add_flag("--complete", complete, "The cluster has no objects of the kinds that the dumps lack")->needs(dumps);
  CLI::Option* cluster = command.add_option("--kubeconfig", kubeconfig, "Read this cluster; nothing is written to it")
                             ->option_text("FILE")
                             ->excludes(dumps);
  command.add_option("--context", context, "The kubeconfig's context (default: the current one)")
      ->option_text("NAME")
      ->needs(cluster);
  command
      .add_option("--cdi-dir", cdi_directories,
                  "A copy of one of the node's CDI directories; of several, later ones win")
      ->option_text("DIR")
      ->allow_extra_args(false);
}

void DumpArguments::take_pod_from_files() {
  const auto names_pod = [](const std::string& word) {
    std::error_code unreadable;
    return (word.starts_with("pod/") || word.starts_with("pods/") || word.starts_with("po/")) &&
           !std::filesystem::exists(word, unreadable);
  };
  const auto found = std::ranges::find_if(files, names_pod);
  if (!pod.empty() || found == files.end()) return;
  pod = *found;
  files.erase(found);
}

explain::Reading DumpArguments::read() const {
  const std::vector<std::string> parts = split(pod, '/');
  explain::Reading reading = kubeconfig ? explain::read_cluster(*kubeconfig, context, parts.size() == 3 ? parts[1] : "")
                                        : explain::read_dumps(files, pod);
  if (complete) reading.evidence.cover_all_kinds();
  explain::assume_classes(reading);
  if (!cdi_directories.empty())
    reading.evidence.set_node_facts(std::make_shared<explain::CdiDirectories>(cdi_directories));
  for (const std::string& note : reading.notes)
    std::fputs(("note: " + reports::printable(note) + "\n").c_str(), stderr);
  return reading;
}

}  // namespace fauxlet::sim
