#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/explain/reading/live_cluster.hpp"

namespace CLI {
class App;
}

namespace fauxlet::sim {

/// A pod, and the dumps or the cluster in which to look for it.
struct DumpArguments {
  std::string pod;
  std::vector<std::string> files;
  bool complete = false;
  std::vector<std::string> cdi_directories;
  std::optional<std::string> kubeconfig;
  std::string context;

  /// Declares all but the pod.
  void declare(CLI::App& command);
  /// `-f` takes all the words that follow it, the pod's name among them.
  void take_pod_from_files();
  bool names_a_source() const { return kubeconfig || !files.empty(); }
  /// Writes its notes to standard error. Throws InputError.
  explain::Reading read() const;
};

}  // namespace fauxlet::sim
