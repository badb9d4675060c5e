#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "sim/run/runner.hpp"

namespace fauxlet::sim {

struct ServingOptions {
  /// May be empty if there is a command.
  std::string kubeconfig;
  /// Empty to serve until a signal comes.
  std::vector<std::string> command;
  /// Notes count as findings.
  bool strict = false;
  /// Whether one came before serving began.
  std::function<bool()> stop_asked;
  /// Called at the end, while a further signal still does no harm and the kubeconfig is still there.
  std::function<void()> save;
};

struct ServingOutcome {
  /// None if there was no command.
  std::optional<int> command_code;
  /// The first of the broken invariants and findings that were told as errors.
  std::vector<std::string> errors;
};

/// Serves a live runner's cluster, and tells on standard error of what is broken or found. Throws InputError if it
/// cannot begin.
ServingOutcome serve(Runner& runner, const ServingOptions& options);

}  // namespace fauxlet::sim
