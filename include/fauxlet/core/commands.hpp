#pragma once

#include <string>
#include <vector>

#include "fauxlet/core/task.hpp"

namespace fauxlet {

struct CommandResult {
  /// 127 if there is no such command.
  int exit_code = 0;
  std::string output;
  std::string errors;
};

/// The seam for commands that act on the node, such as modprobe and LVM's.
class Commands {
 public:
  virtual ~Commands() = default;

  virtual Task<CommandResult> run(std::vector<std::string> arguments) = 0;
};

}  // namespace fauxlet
