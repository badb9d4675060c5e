#pragma once

#include <string>
#include <vector>

#include "sim/run/runner.hpp"

namespace fauxlet::sim {

struct CommandCall {
  /// For messages: "the command", "helm".
  std::string name;
  std::vector<std::string> arguments;
  /// Empty for this process's.
  std::string directory;
  Duration limit{};
};

struct CommandOutput {
  /// Standard output.
  std::string text;
  /// The last lines of both streams, for a failure's details.
  std::vector<std::string> last_lines;
};

/// Runs a command against the cluster, which goes on meanwhile. Fails the step unless it exits 0 in time.
CommandOutput run_command(Runner& runner, const CommandCall& call);

}  // namespace fauxlet::sim
